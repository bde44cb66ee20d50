import gzip
import json
import shutil
import string
import zipfile
from pathlib import Path

import pytest

from colexis.errors import FileError
from colexis.ingest.archives import ArchiveExtractor
from colexis.ingest.readers.dictionaries import dataset_builder

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize(
    ("name", "iso", "edge"),
    [
        ("lift.lift", "kgv", ("ARM", "HAND")),
        ("toolbox.sfm", None, ("ARM", "HAND")),
        ("cldf-dictionary", "kgv", ("ARM", "HAND")),
        ("wiktextract.jsonl", "fin", ("MONTH", "MOON")),
    ],
)
def test_each_format_gives_the_edge_of_a_polysemous_word(read_path, name, iso, edge):
    tables = read_path(CASES / name)
    assert tables.edges == {edge}
    assert tables.dataset.tables["varieties"]["iso"].to_pylist() == [iso]
    assert len(tables.dataset.tables["senses"]) == 3


def format_lift_entry(headword, glosses, attributes="", extra=""):
    senses = "".join(f'<sense><gloss lang="en"><text>{g}</text></gloss></sense>' for g in glosses)
    form = f'<lexical-unit><form lang="kgv"><text>{headword}</text></form></lexical-unit>'
    return f"<entry {attributes}>{form}{extra}{senses}</entry>"


def test_lift_skips_variants_and_deleted_entries_and_keeps_homonym_numbers(read_content):
    variant = '<relation type="_component-lexeme"><trait name="variant-type" value="x"/></relation>'
    citation = '<citation><form lang="kgv"><text>kusumi</text></form></citation>'
    entries = [
        format_lift_entry("pelu", ["hand"], 'order="2"'),
        format_lift_entry("pelu", ["moon"]),
        format_lift_entry("pelu", ["dog"], extra=variant),
        format_lift_entry("pelu", ["fish"], 'dateDeleted="2020-01-01"'),
        format_lift_entry("sumi", ["water"], extra=citation),
    ]
    links = read_content("a.lift", f"<lift>{''.join(entries)}</lift>").accepted.fillna(
        {"homonym": 0}
    )
    assert links[["form", "homonym", "label"]].to_numpy().tolist() == [
        ["pelu", 2, "HAND"],
        ["pelu", 1, "MOON"],
        ["kusumi", 0, "WATER"],
    ]


def test_flex_zip_is_read_without_reporting_its_other_files(read_path, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(CASES / "lift.lift", "Kalamang/Kalamang.lift")
        archive.writestr("Kalamang/Kalamang.lift-ranges", "<lift-ranges/>")
        archive.writestr("Kalamang/WritingSystems/kgv.ldml", "<ldml/>")
        archive.writestr("Kalamang/audio/pelu.wav", "RIFF")
    assert read_path(tmp_path / "export.zip").edges == {("ARM", "HAND")}


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.lift", f"<lift>{format_lift_entry('pelu', ['&gloss;'])}</lift>"),
        ("swh-eng.tei", "<TEI><entry><form><orth>&gloss;</orth></form></entry></TEI>"),
    ],
)
@pytest.mark.parametrize("doctype", ['[<!ENTITY gloss SYSTEM "{text}">]', 'SYSTEM "{dtd}"'])
def test_external_entities_and_dtds_are_not_loaded(read_content, tmp_path, name, body, doctype):
    (text := tmp_path / "gloss.txt").write_text("hand")
    (dtd := tmp_path / "entities.dtd").write_text('<!ENTITY gloss "hand">')
    declaration = doctype.format(text=text.as_uri(), dtd=dtd.as_uri())
    with pytest.raises(FileError, match="row 2: this XML cannot be read"):
        read_content(name, f"<!DOCTYPE root {declaration}>\n{body}")


def test_nested_entity_expansion_is_refused(read_content):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    body = f"<lift>{format_lift_entry('pelu', ['&e9;'])}</lift>"
    with pytest.raises(FileError, match="amplification"):
        read_content("a.lift", f'<!DOCTYPE lift [<!ENTITY e0 "hand">{entities}]>{body}')


def test_toolbox_subentries_variants_and_paradigms_are_not_senses_of_the_headword(read_content):
    text = r"""
\lx pelu
\va peru
\ps n
\ge hand
\pdl plural
\pdv pelupelu
\pde arm
\lf Syn
\lv tan
\le wing
\se pelu kin
\ps n
\ge finger

\lx peru
\mn pelu
\ge hand
"""
    assert read_content("a.db", text).labels == {"pelu": ["HAND"], "pelu kin": ["FINGER"]}


@pytest.mark.parametrize(
    "record",
    [
        r"\lx pelu|\ps n|\sn 1|\ge hand|\sn 2|\ge arm",
        r"\lx pelu|\lx_Kar pelu|\sn 1|\ps_Eng Noun|\g_Eng hand|\sn 2|\ps_Eng Noun|\d_Eng arm",
        r"\lex pelu|\pos n|\gl hand|\pos n|\def the|arm",
        r"\lx pelu|\ps n|\ge hand ; arm",
        r"\lx pelu|\ps n|\sn 1|\gn main|\sn 2|\gn bras|\lx sumi|\gn eau|\lx ko|\gn arbre",
    ],
)
def test_toolbox_marker_variants(read_content, record):
    assert read_content("a.txt", record.replace("|", "\r\n")).labels["pelu"] == ["ARM", "HAND"]


def test_toolbox_takes_its_language_and_encoding_from_the_options(read_content):
    content = "\\lx pélu\n\\ge hand\n".encode("cp1252")
    with pytest.raises(FileError, match=r"row 1: this is not UTF-8 text.*`encoding=cp1252`"):
        read_content("a.sfm", content)
    tables = read_content("a.sfm", content, encoding="cp1252", language="Kalamang")
    assert tables.translations[["language", "form"]].to_numpy().tolist() == [["kgv", "pélu"]]


def test_cldf_sense_of_an_unknown_entry_is_reported_with_its_row(read_path, tmp_path):
    directory = shutil.copytree(CASES / "cldf-dictionary", tmp_path / "copy")
    (directory / "senses.csv").write_text("ID,Description,Entry_ID\ns1,hand,e1\ns2,arm,e9\n")
    with pytest.raises(FileError, match=r"senses.csv, row 3: entry 'e9' is not in entries.csv"):
        read_path(directory)


def format_record(word, code, name, *senses, **fields):
    record = {"word": word, "lang": name, "lang_code": code, "pos": "noun", "senses": senses}
    return json.dumps(record | fields) + "\n"


DUMP = (
    format_record("kuu", "fi", "Finnish", {"glosses": ["moon"]}, etymology_number=1)
    + format_record("kuu", "fi", "Finnish", {"glosses": ["fat"]}, etymology_number=2)
    + format_record("kuu", "fi", "Finnish", {"glosses": ["dog"], "form_of": [{"word": "x"}]})
    + '{"title": "Kuu", "redirect": "kuu"}\n'
    + format_record("puu", "et", "Estonian", {"glosses": ["tree"]}, {"glosses": ["wood"]})
)


@pytest.mark.parametrize("language", ["fi", "fin", "Finnish", "finn1318"])
def test_gzipped_wiktextract_is_streamed_and_filtered(read_content, monkeypatch, language):
    monkeypatch.delattr(ArchiveExtractor, "extract_archive")
    links = read_content("dump.jsonl.gz", gzip.compress(DUMP.encode()), language=language).links
    assert links[["form", "homonym", "gloss"]].to_numpy().tolist() == [
        ["kuu", 1, "moon"],
        ["kuu", 2, "fat"],
    ]


def test_wiktextract_gives_the_same_links_in_small_batches(read_content, monkeypatch):
    expected = read_content("dump.jsonl", DUMP).links
    monkeypatch.setattr(dataset_builder, "BATCH_SIZE", 1)
    assert read_content("dump.jsonl", DUMP).links.equals(expected)
    assert set(expected["language"]) == {"dump-fi", "dump-et"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (DUMP + '{"word": "pu', {}, "row 6: this is not a wiktextract record"),
        (DUMP, {"language": "Hdi"}, "no entry in `language='Hdi'`"),
    ],
)
def test_wiktextract_errors_name_their_cause(read_content, content, options, message):
    with pytest.raises(FileError, match=message):
        read_content("dump.jsonl", content, **options)


def test_tei_reads_translations_and_separates_subentries(read_content):
    text = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
    <entry n="2"><form><orth>mkono</orth></form><gramGrp><pos>n</pos></gramGrp>
      <sense><cit type="trans"><quote>hand</quote></cit><sense><def>dog</def></sense>
        <cit type="example"><quote>x</quote><cit type="trans"><quote>moon</quote></cit></cit>
      </sense>
      <sense><def>arm</def></sense>
      <re><form><orth>mkono wa tembo</orth></form><sense><def>banana</def></sense></re></entry>
    <entry><form type="infl"><orth>mkono</orth></form><sense><def>fish</def></sense></entry>
    </body></text></TEI>"""
    tables = read_content("swh-eng.tei", text)
    assert tables.labels == {"mkono": ["ARM", "HAND"], "mkono wa tembo": ["BANANA"]}
    assert tables.links["homonym"].tolist()[:2] == [2, 2]


def write_dictd(directory, name, entries):
    digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    content, rows = b"", []
    for entry in entries:
        numbers = (len(content), len(entry.encode()))
        encoded = ("".join(digits[n >> shift & 63] for shift in (12, 6, 0)) for n in numbers)
        rows.append("\t".join([entry.split()[0], *encoded]))
        content += entry.encode()
    directory.mkdir()
    (directory / f"{name}.dict.dz").write_bytes(gzip.compress(content))
    (directory / f"{name}.index").write_text("\n".join(sorted(rows)), encoding="utf-8")
    return directory


def test_dictd_ignores_definitions_and_cross_references(read_path, tmp_path):
    entries = [
        "00-database-info\nGNU General Public License\n",
        "kuu /kˈuː/ <n>\n1. moon 2.\ndog\n 3.\nfish\n2. month\nwater\n",
        "käsi /kæsi/ <n>\n1.\nhand\n2.\narm\n   See also: {tree}\n",
    ]
    tables = read_path(write_dictd(tmp_path / "dictd", "freedict-fin-eng", entries))
    assert tables.labels == {"kuu": ["MONTH", "MOON"], "käsi": ["ARM", "HAND"]}
    assert (tables.dataset.name, tables.dataset.licence) == ("freedict-fin-eng", "GNU GPL")


def test_english_headwords_are_read_in_reverse_and_make_no_senses(read_path, tmp_path):
    entry = (
        "bank /bæŋk/\nI.  <N> 1.  bank  [krwi, danych]\n 2.  [rzeki]  brzeg, skarpa\n"
        " 3.  go bank (go V: :bank)\n - bankrutować\nII.  <V Phras>bank on   polegać na\n"
    )
    tables = read_path(write_dictd(tmp_path / "dictd", "freedict-eng-pol", [entry]))
    assert "senses" not in tables.dataset.tables
    assert tables.translations.to_numpy().tolist() == [
        ["pol", "bank", "eng", "bank", "n", 1, 1, True],
        ["pol", "brzeg", "eng", "bank", "n", 2, 1, True],
        ["pol", "skarpa", "eng", "bank", "n", 2, 2, True],
    ]


def test_numbered_translations_of_an_inverted_dictionary_are_one_sense(read_path, tmp_path):
    entries = [f"w{number} /w/\n1. Hand\n2. Arm\n" for number in range(100)]
    tables = read_path(write_dictd(tmp_path / "dictd", "freedict-ara-eng", entries))
    assert (tables.edges, len(tables.translations)) == (set(), 200)


def test_language_option_overrides_the_tag_of_a_lift_file(read_content):
    content = (
        '<lift><entry><lexical-unit><form lang="fr"><text>pelu</text></form></lexical-unit>'
        '<sense><gloss lang="en"><text>hand</text></gloss></sense></entry></lift>'
    )
    tables = read_content("a.lift", content, language="Kalamang")
    assert tables.translations["language"].tolist() == ["kgv"]


@pytest.mark.parametrize(("name", "is_named"), [("kalamang.sfm", True), ("toolbox.sfm", False)])
def test_file_name_names_the_language_only_if_it_is_one(read_content, caplog, name, is_named):
    tables = read_content(name, "\\lx pelu\n\\ge hand\n")
    assert (tables.translations["language"].tolist() == ["kgv"]) is is_named
    assert ("Pass `language=`" in caplog.text) is not is_named
