import contextlib
import gzip
import io
import random
import tarfile
import unicodedata
import zipfile
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colexis.errors import InputError

WORDS = ["é", "é-", "ké-", "kè", "ki ki", "[își] da", "한", "GAP!", "!a", "a+的", "nan", '"é"', "?"]
ROWS = st.lists(st.tuples(st.sampled_from(WORDS), st.integers(1, 5)), max_size=25)


def build_omw(rows, build_lmf, title="Test"):
    lines = (f"0000000{n}-n\tron:lemma\t{word}\n" for word, n in rows)
    return "a.tab", f"# {title}\tron\t-\t-\n{''.join(lines)}"


def build_cldr(rows, build_lmf):
    return build_omw(rows, build_lmf, "cldr")


def build_panlex(rows, build_lmf):
    lines = ("\t".join(word for word, n in rows if n == line) + "\n" for line in range(110))
    return "ron-000.txt", "".join(lines)


def build_babelnet(rows, build_lmf):
    return "0.txt", "".join(f"RO~bn:0000000{n}n~{word}\n" for word, n in rows)


def build_princeton(rows, build_lmf):
    line = "0000000{} 03 n 01 {} 0 001 @ 00001740 n 0000 | a thing\n"
    return "data.noun", "".join(line.format(n, word.replace(" ", "_")) for word, n in rows)


def build_wn_lmf(rows, build_lmf):
    entry = (
        '<LexicalEntry id="e"><Lemma writtenForm={}/><Sense id="s" synset="y{}"/></LexicalEntry>'
    )
    entries = [entry.format(quoteattr(word), n) for word, n in rows]
    synsets = [f'<Synset id="y{n}" ili="i{n}"/>' for _, n in rows]
    return "a.xml", build_lmf("\n".join(entries + synsets), "ro")


def build_mapping(rows, build_lmf):
    return "map.tsv", "".join(f"bn:0000000{n}n\twn:0000000{len(word)}n\n" for word, n in rows)


def build_glottolog(rows, build_lmf):
    header = "Name,Macroarea,Latitude,Longitude,Glottocode,ISO639P3code,Level,Family_ID,Language_ID"
    lines = [f"{word},Africa,{n},{n},abcd123{n},abc,language,," for word, n in rows]
    return "languages.csv", "\n".join([header, *lines])


def build_zip(rows, build_lmf):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (build_omw(rows, build_lmf), build_wn_lmf(rows, build_lmf)):
            archive.writestr(zipfile.ZipInfo(f"é/{name}"), text, zipfile.ZIP_DEFLATED)
    return "a.zip", buffer.getvalue()


def build_tar(rows, build_lmf):
    buffer, content = io.BytesIO(), gzip.compress(build_omw(rows, build_lmf)[1].encode(), mtime=0)
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        entry = tarfile.TarInfo("é/a.tab.gz")
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return "a.tar", buffer.getvalue()[:2560]


@pytest.mark.parametrize(
    "build_file",
    [build_omw, build_cldr, build_panlex, build_babelnet, build_princeton, build_wn_lmf],
)
@settings(max_examples=20)
@given(rows=ROWS, rng=st.randoms(use_true_random=False))
def test_order_duplicates_and_normal_form_do_not_matter(
    read_sources, write_file, build_lmf, build_file, rows, rng
):
    def get_senses(rows):
        result = read_sources(write_file(*build_file(rows, build_lmf))).get_senses()
        return {
            (code, unicodedata.normalize("NFC", word), concept) for code, word, concept in result
        }

    rows = [("apă", 1), *rows, *[("ké-", n) for n in range(1, rng.randint(3, 5))]]
    shuffled = rows + rng.choices(rows, k=len(rows))
    rng.shuffle(shuffled)
    shuffled = [(unicodedata.normalize(rng.choice(["NFC", "NFD"]), w), n) for w, n in shuffled]
    assert get_senses(shuffled) == get_senses(rows)


NOISE = [
    b"",
    b"\0",
    b"\t",
    b"\n",
    b"\r",
    b" ",
    b"~",
    b":",
    b'"',
    b"<",
    b"&",
    b"#",
    b"|",
    b"9",
    b"0",
]
NOISE += [b"\xff", "٣".encode(), "ſ".encode(), "\u2028".encode(), b"&#0;", b"&#xd800;", b"f" * 300]


@pytest.mark.parametrize(
    "build_file",
    [
        build_omw,
        build_panlex,
        build_babelnet,
        build_princeton,
        build_wn_lmf,
        build_mapping,
        build_glottolog,
        build_zip,
        build_tar,
    ],
)
def test_corrupt_input_raises_only_input_error(
    read_sources, write_file, build_lmf, build_file, trial_count=60
):
    name, content = build_file([("apă", 1), ("foc", 2), ("lemn", 3)], build_lmf)
    original = content.encode() if isinstance(content, str) else content
    assert read_sources(write_file(name, original)).datasets
    rng, readable_count = random.Random(0), 0
    for _ in range(trial_count):
        corrupted = bytearray(original)
        for _ in range(rng.randint(1, 3)):
            offset, noise = rng.randrange(len(corrupted) + 1), rng.choice(NOISE)
            corrupted[offset : offset + rng.choice([0, 1, len(noise), len(noise), 20, 9999])] = (
                noise
            )
        with contextlib.suppress(InputError):
            readable_count += bool(read_sources(write_file(name, bytes(corrupted))).datasets)
    assert readable_count < trial_count
