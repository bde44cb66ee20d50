import gzip
import lzma
import shutil

import pytest
import wn.lmf

from colexis.errors import FileError

TREE, WOOD = "wn:13104059-n", "wn:15098161-n"
BODY = """<LexicalEntry id="e1"><Lemma writtenForm="bois" partOfSpeech="n"/>
<Form writtenForm="boys"/>
<Sense id="s1" synset="tree"><Count>2</Count><Count>3</Count></Sense>
<Sense id="s2" synset="wood"><SenseRelation relType="metonym" target="s1"/></Sense>
</LexicalEntry>
<Synset id="tree" ili="i105570" partOfSpeech="n"/>
<Synset id="wood" ili="i116549" partOfSpeech="n"/>"""
SENSES = {("fra", "bois", TREE), ("fra", "bois", WOOD)}


def test_synsets_join_wordnet_through_the_interlingual_index(read_sources, write_file, build_lmf):
    result = read_sources(write_file("wordnet", build_lmf(BODY, "fr-CA")))
    assert result.get_senses() == SENSES
    assert result.get_rows("senses", "concept frequency") == {(TREE, 5), (WOOD, None)}
    assert result.get_rows("relations", "source relation target") == {(WOOD, "metonym", TREE)}
    assert result.get_rows("inflections", "form lemma") == {("boys", "bois")}
    assert (result.dataset.name, result.dataset.licence) == ("test", "CC0")


@pytest.mark.parametrize("archive_format", ["gz", "xz", "tar", "gztar", "xztar", "bztar", "zip"])
def test_wordnet_is_read_from_each_archive_format(
    read_sources, write_file, build_lmf, tmp_path, archive_format
):
    file = write_file("release/test/test.xml", build_lmf(BODY, "fr"))
    write_file("release/test/LICENSE", "CC0")
    if compression := {"gz": gzip, "xz": lzma}.get(archive_format):
        archive_path = write_file(
            f"test.xml.{archive_format}", compression.compress(file.read_bytes())
        )
    else:
        archive_path = tmp_path / shutil.make_archive(
            tmp_path / "test", archive_format, tmp_path / "release"
        )
    result = read_sources(archive_path)
    assert (result.get_senses(), result.skipped) == (SENSES, {})


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_declared_encoding_is_honoured(read_sources, write_file, build_lmf, encoding):
    text = build_lmf(BODY.replace("bois", "forêt"), "fr").replace("UTF-8", encoding)
    assert read_sources(write_file("a.xml", text.encode(encoding))).get_rows("senses", "form") == {
        ("forêt",)
    }


def test_synsets_outside_wordnet_3_get_local_ids(read_sources, write_file, build_lmf):
    body = BODY.replace('ili="i105570" partOfSpeech="n"/>', 'ili="i120001" partOfSpeech="s"/>')
    body = body.replace(
        'ili="i116549" partOfSpeech="n"/>',
        'ili="in"><Definition language="de">Holz</Definition>'
        "<Definition> matière\n dure </Definition></Synset>",
    )
    assert read_sources(write_file("a.xml", build_lmf(body, "fr"))).get_rows(
        "concepts", "id label pos gloss"
    ) == {
        ("own:ili/i120001", "bois", "a", None),
        ("own:test/wood", "bois", None, "matière dure"),
    }


@pytest.mark.parametrize("element", ['<Sense id="s2"', '<Synset id="wood"'])
def test_unlexicalized_senses_are_dropped(read_sources, write_file, build_lmf, element):
    result = read_sources(
        write_file(
            "a.xml", build_lmf(BODY.replace(element, f'{element} lexicalized="false"'), "fr")
        )
    )
    assert result.get_senses() == {("fra", "bois", TREE)}
    assert result.dataset.dropped == {"not lexicalized": 1}


def test_sense_may_name_a_synset_of_another_lexicon_in_the_document(
    read_sources, write_file, build_lmf
):
    other = """</Lexicon><Lexicon id="de" language="de"><LexicalEntry id="e2">
        <Lemma writtenForm="Baum"/><Sense id="s3" synset="tree"/></LexicalEntry>"""
    assert read_sources(write_file("a.xml", build_lmf(BODY + other, "fr"))).get_senses("de") == {
        ("deu", "Baum", TREE)
    }


@pytest.mark.parametrize(
    ("original", "replacement", "message"),
    [
        ('synset="wood"', 'synset="wod"', "row 8: this sense lacks its synset 'wod'"),
        (' writtenForm="bois"', "", "row 5: <Lemma> has no writtenForm"),
        ("</LexicalEntry>", "", "row 12: this is not well-formed XML"),
        ("bois", "for&ecirc;t", r"row 5: .*undefined entity"),
        (">2<", ">two<", "row 7: the count 'two'"),
        ('id="wood"', 'id="tree"', "row 11: two synsets have the id 'tree'"),
        ('language="fr"', 'language="French"', "Put a language tag there"),
        ("UTF-8", "Shift_JIS", "encoding cannot be read"),
        ('.dtd">', '.dtd" [<!ENTITY a "aaaa">]>', "row 2: it declares the entity &a;"),
        ('.dtd">', '.dtd" [<!ENTITY a SYSTEM "a.txt">]>', "row 2: it declares the entity &a;"),
    ],
)
def test_invalid_document_reports_row_and_cause(
    read_sources, write_file, build_lmf, original, replacement, message
):
    with pytest.raises(FileError, match=message):
        read_sources(write_file("a.xml", build_lmf(BODY, "fr").replace(original, replacement)))


def test_dtd_that_a_document_names_is_not_opened(read_sources, write_file, build_lmf):
    dtd = write_file("local.dtd", '<!ATTLIST Sense lexicalized CDATA "false">')
    text = build_lmf(BODY, "fr").replace(
        "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd", dtd.as_uri()
    )
    assert read_sources(write_file("a.xml", text)).get_senses() == SENSES


def load_senses_with_wn(files, index):
    """Return each lexicon's (word, concept) pairs, from the `wn` library's reading of the files."""
    lexicons = [
        lexicon
        for file in files
        for lexicon in wn.lmf.load(file, progress_handler=None)["lexicons"]
    ]
    entries = [
        (lexicon["id"], entry) for lexicon in lexicons for entry in lexicon.get("entries", [])
    ]
    words = {e["id"]: e["lemma"]["writtenForm"] for _, e in entries if not e.get("external")}
    concepts = {
        synset["id"]: index.get(synset["ili"], f"own:{lexicon['id']}/{synset['id']}")
        for lexicon in lexicons
        for synset in lexicon.get("synsets", [])
        if not synset.get("external")
    }
    senses = {}
    for lexicon, entry in entries:
        for sense in entry.get("senses", []):
            if not sense.get("external") and sense.get("lexicalized", True):
                senses.setdefault(lexicon, set()).add(
                    (words[entry["id"]].strip(), concepts[sense["synset"]])
                )
    return senses


def test_example_files_match_wn_library_and_published_ili(read_sources, shared):
    directory = shared / "formats/wn-lmf"
    rows = map(str.split, (shared / "omw/ili-map-pwn30.tab").read_text().splitlines())
    index = {ili: f"wn:{synset.replace('-s', '-a')}" for ili, synset in rows}
    expected = load_senses_with_wn(sorted(directory.iterdir()), index)
    result = read_sources(directory)
    assert len(expected) == len(result.datasets) == 7
    for lexicon, senses in expected.items():
        assert result.get_rows("senses", "form concept", lexicon) == senses


def test_extension_without_base_reports_missing_lexicon(read_sources, shared):
    result = read_sources(shared / "formats/wn-lmf/mini-lmf-1.1.xml")
    assert result.get_rows("senses", "form", "test-en-ext") == {("fire",)}
    assert result.datasets["test-en-ext"].dropped == {
        "needs the lexicon test-en, ingested in the same command": 2
    }
