import pytest

from colexis.errors import FileError
from colexis.ingest import source

TREE, WOOD = "wn:13104059-n", "wn:15098161-n"
FRENCH = (
    "# WOLF\tfra\thttp://example.org\tCeCILL-C\n"
    "13104059-n\tfra:lemma\tarbre\n"
    "15098161-n\tfra:lemma\tbois d'été\n"
)


def build_tab_file(language, *words, title="Test"):
    rows = [f"{n:08}-n\t{language}:lemma\t{word}\n" for n, word in enumerate(words, 1)]
    return f"# {title}\t{language}\t-\tCC0\n{''.join(rows)}"


def test_tab_file_yields_senses_and_attribution(read_sources, write_file):
    result = read_sources(write_file("wn-data-fra.tab", FRENCH))
    assert result.get_senses() == {("fra", "arbre", TREE), ("fra", "bois d'été", WOOD)}
    dataset = result.dataset
    assert (dataset.name, dataset.title, dataset.licence) == (
        "wn-data-fra-wolf",
        "WOLF",
        "CeCILL-C",
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + FRENCH,
        FRENCH.replace("\n", "\r\n"),
        FRENCH.replace("\n", "\r"),
        FRENCH.replace("\n", "\t\t\n\t\t\t\n"),
        FRENCH.replace("\t", " \t "),
        FRENCH.replace("fra:", ""),
        FRENCH.replace("fra:", "fr:"),
        FRENCH.replace("-n\tfra:lemma", "-N\tFRA:LEMMA"),
        FRENCH.partition("\n")[2],
        FRENCH.strip(),
        "# Saved by hand\n" + FRENCH.replace("fra:", ""),
        '"' + FRENCH.strip().replace("\t", '"\t"').replace("\n", '"\n"') + '"',
    ],
)
@pytest.mark.parametrize("block_size", [5, source.BLOCK_SIZE])
def test_line_endings_padding_and_quoting_are_ignored(
    read_sources, write_file, monkeypatch, text, block_size
):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    result = read_sources(write_file("words.txt", text))
    assert result.get_senses() == {("fra", "arbre", TREE), ("fra", "bois d'été", WOOD)}


@pytest.mark.parametrize(
    ("language", "written", "word"),
    [
        ("cmn", "可以+的", "可以的"),
        ("jpn", "呼吸+する", "呼吸する"),
        ("eng", "C++", "C++"),
        ("heb", "!דֶּרֶךְ", "דֶּרֶךְ"),
        ("slv", "!?miren", "miren"),
        ("nmn", "!ʻûĩ", "!ʻûĩ"),
        ("ron", "[se] îneca", "se îneca"),
        ("eng", "[[wind]] mill", "wind mill"),
        ("ell", '"φύλλο"', "φύλλο"),
        ("eng", "R&amp;amp;B", "R&B"),
        ("eng", "black&noted", "black&noted"),
        ("nan", "nan", "nan"),
    ],
)
def test_editorial_markup_is_stripped(read_sources, write_file, language, written, word):
    assert read_sources(write_file("a.tab", build_tab_file(language, written))).get_rows(
        "senses", "form"
    ) == {(word,)}


def test_non_lemma_rows_are_counted_by_reason(read_sources, write_file):
    rows = (
        "00000009-n\tita:lemma:root\tcn\n"
        "00000009-n\tita:lemma:brokenPlural\tcani\n"
        "00000009-n\tita:def\t0\tun animale\n"
        "00000009-n\tita:exe\t0\til cane abbaia\n"
    )
    result = read_sources(
        write_file("a.tab", build_tab_file("ita", "cane", "GAP!", "PSEUDOGAP!", "???", "") + rows)
    )
    assert result.get_rows("senses", "form") == {("cane",)}
    assert result.dataset.dropped == {
        "gap marker": 2,
        "no letter or digit": 2,
        "root or inflected form": 2,
        "definition or example": 2,
    }


def test_satellite_is_the_same_synset_as_its_adjective(read_sources, write_file):
    result = read_sources(
        write_file("a.tab", "00001740-s\teng:lemma\table\n00001740-a\teng:lemma\tfit\n")
    )
    assert result.get_rows("senses", "concept") == {("wn:00001740-a",)}


def test_arabic_labelled_as_mapudungun_is_arabic_and_mapudungun_stays(read_sources, write_file):
    write_file("wikt/wn-wikt-arb.tab", build_tab_file("arn", "شجرة"))
    result = read_sources(
        write_file("wikt/wn-wikt-arn.tab", build_tab_file("arn", "aliwen")).parent
    )
    assert result.get_rows("senses", "language form") == {("arb", "شجرة"), ("arn", "aliwen")}


def test_invalid_codes_are_dropped_and_macrolanguages_normalized(read_sources, write_file):
    write_file("wikt/wn-wikt-junk.tab", build_tab_file("*roa-jer", "bouais"))
    result = read_sources(write_file("wikt/wn-wikt-est.tab", build_tab_file("est", "puu")).parent)
    assert result.get_rows("senses", "language") == {("ekk",)}
    assert (result.dataset.name, result.dataset.dropped) == ("omw-wikt", {"not a language code": 1})


def test_cldr_toponyms_and_truncated_names_are_dropped(read_sources, write_file):
    cldr = (
        build_tab_file("yor", "Èdè", "Èdè", "Ọjọ́rú", title="cldr")
        + "08929922-n\tyor:lemma\tFaranse\n"
    )
    write_file("mixed/cldr.tab", cldr)
    result = read_sources(write_file("mixed/own.tab", build_tab_file("yor", "igi", "igi")).parent)
    assert sorted(form for _, form, _ in result.get_senses()) == ["igi", "igi", "Ọjọ́rú"]
    assert result.dataset.dropped == {"name of a place": 1, "placeholder word": 2}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"1310405-n\tfra:lemma\tarbre", "expected a synset"),
        (b"13104059-n\tfra:lema\tarbre", "expected a synset"),
        (b"13104059-n\tfra:lemma", "expected a synset"),
        (b"13104059-n\tFrench:lemma\tarbre", "'french' is not a language code"),
        (b"13104059-n\tfra:lemma\tfor\xeat", "not UTF-8"),
    ],
)
@pytest.mark.parametrize("block_size", [7, source.BLOCK_SIZE])
def test_invalid_row_in_batch_reports_file_and_row(
    read_sources, write_file, monkeypatch, row, cause, block_size
):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    write_file("all/a.tab", FRENCH)
    write_file("all/c.tab", FRENCH)
    invalid_path = write_file("all/b.tab", FRENCH.replace("\n", "\r\n").encode() + row)
    with pytest.raises(FileError, match=cause) as error_info:
        read_sources(invalid_path.parent)
    assert (error_info.value.path, error_info.value.row) == (str(invalid_path), 4)


def test_non_wordnet_3_offsets_log_warning(read_sources, write_file, caplog):
    read_sources(write_file("a.tab", FRENCH * 100))
    assert not caplog.text
    read_sources(write_file("a.tab", build_tab_file("fra", *["mot"] * 100)))
    assert "most of its synsets are not in WordNet 3.0" in caplog.text


def test_rows_without_language_are_rejected(read_sources, write_file):
    with pytest.raises(FileError, match="row 1: this row has no language"):
        read_sources(write_file("a.tab", "13104059-n\tlemma\tarbre\n"))


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_FILE_BYTES", "exceeds .* Split it"), ("MAX_LINE_BYTES", "longer")]
)
def test_file_over_size_limit_is_rejected(read_sources, write_file, monkeypatch, limit, cause):
    monkeypatch.setattr(source, limit, 100)
    with pytest.raises(FileError, match=cause):
        read_sources(write_file("a.tab", FRENCH + "13104059-n\tfra:lemma\t" + "a" * 200))
