import csv
import io
from unicodedata import normalize

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colexis import ingest
from colexis.errors import FileError
from colexis.ingest.tables import wordlist
from colexis.ingest.tables.rows import MAX_TABLE_BYTES

LONG = """language,concept,form
German,hand,Hand
German,tree,Bäume
Russian,hand,рука
Russian,hand,кисть
Russian,tree,дерево
"""
WORDS = {
    ("list-German", "own:hand", "Hand"),
    ("list-German", "own:tree", "Bäume"),
    ("list-Russian", "own:hand", "рука"),
    ("list-Russian", "own:hand", "кисть"),
    ("list-Russian", "own:tree", "дерево"),
}
ROWS = [line.split(",") for line in LONG.splitlines()]


@pytest.fixture
def write_table(tmp_path):
    def write_table(content, suffix="csv"):
        path = tmp_path / f"list.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_table


def build_workbook(**rows_by_sheet):
    book = openpyxl.Workbook()
    for name, rows in rows_by_sheet.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


WORKBOOK = build_workbook(A=ROWS)


def read_words(path):
    senses = wordlist.read_wordlist(path).tables["senses"].to_pylist()
    return {(sense["language"], sense["concept"], sense["form"]) for sense in senses}


LAYOUTS = {
    "clean": LONG,
    "semicolons": LONG.replace(",", ";"),
    "declared separator": "sep=|\n" + LONG.replace(",", "|"),
    "BOM and CRLF": LONG.replace("\n", "\r\n").encode("utf-8-sig"),
    "bare CR": LONG.replace("\n", "\r"),
    "Unicode text": LONG.replace(",", "\t").encode("utf-16"),
    "decomposed": normalize("NFD", LONG),
    "other order": "\n".join(f"{c},x,{a},{b}" for a, b, c in ROWS).replace("form", "FORM"),
    "padded": "\n".join(f' {a}\u00a0, "{b}" ,\u200e{c} ' for a, b, c in ROWS),
    "empty rows": LONG.replace("\n", "\n\n,,\n"),
    "title": "Field notes, 2024\nby the river\n\n" + LONG,
    "two files joined": LONG + LONG,
    "other case": LONG.replace("Russian,hand,кисть", "russian,Hand,кисть"),
    "a full stop": LONG.replace("Russian,hand,кисть", "Russian.,ｈａｎｄ,кисть"),
    "several in a cell": LONG.replace("рука\nRussian,hand,кисть", '"рука, кисть"'),
    "LingPy": "# Wordlist\n@author: me\nID\tDOCULECT\tCONCEPT\tIPA\n#\n"
    + "".join(f"{n}\t{a}\t{b}\t{c}\n" for n, (a, b, c) in enumerate(ROWS[1:])),
    "a column a language": "Gloss,German,Russian\nhand,Hand,рука; кисть\ntree,Bäume,дерево\n",
    "a column a concept": "language,hand,tree\nGerman,Hand,Bäume\nRussian,рука / кисть,дерево\n",
    "no corner": ",German,Russian\nhand,Hand,рука; кисть\ntree,Bäume,дерево\n",
    "no corner, turned": ",hand,tree\nGerman,Hand,Bäume\nRussian,рука; кисть,дерево\n",
    "corner labels the header": "Language,German,Russian\nhand,Hand,рука;кисть\ntree,Bäume,дерево",
    "numbered, with notes": "Trip\nNo.,Concept,German,Russian,Notes\n"
    "1,hand,Hand,рука; кисть,check\n2,tree,Bäume,дерево,\n",
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_table_gives_the_same_words_however_it_was_saved(write_table, content):
    assert wordlist.is_wordlist(write_table(content))
    assert read_words(write_table(content)) == WORDS


def test_workbook_is_read_from_the_sheet_that_holds_the_table(write_table):
    content = build_workbook(
        About=[["Author", "me"]], Data=[["Title"], [], *([None, *r] for r in ROWS)]
    )
    assert read_words(write_table(content, "xlsx")) == WORDS


def test_excel_boolean_is_read_as_text(write_table):
    content = build_workbook(Data=[ROWS[0], ["English", True, True]])
    assert read_words(write_table(content, "xlsx")) == {("list-English", "own:true", "true")}


def test_word_that_a_workbook_holds_as_a_formula_is_not_lost(write_table):
    rows = [["A", "too", "=ki"], ["A", "plural", "=-ka"], ["A", "sum", "=C2&C3"]]
    path = write_table(build_workbook(Data=[ROWS[0], *rows]), "xlsx")
    assert {form for *_, form in read_words(path)} == {"=ki", "-ka"}


def test_na_nan_and_null_are_words_but_placeholders_are_not(write_table):
    cells = ["NA", "nan", "null", "", "?", "-", "—", "n/a", "?; -"]
    rows = "".join(f"nan,nan,c{n},{cell}\n" for n, cell in enumerate(cells))
    dataset = wordlist.read_wordlist(write_table(f"language,iso,concept,form\n{rows}"))
    assert dataset.tables["senses"]["form"].to_pylist() == ["NA", "nan", "null"]
    assert dataset.tables["varieties"]["iso"].to_pylist() == ["nan"]
    assert dataset.dropped == {"no word": 6}


@pytest.mark.parametrize(
    ("cell", "forms"),
    [
        ("ka (hand, arm); ki [a/b]", ["ka", "ki"]),
        ("ka ~ ki\nku", ["ka", "ki", "ku"]),
        ("ka~ka", ["ka~ka"]),
        ("手、臂", ["手", "臂"]),
        ("-ka, =ki", ["-ka", "=ki"]),
        ("'-ka", ["-ka"]),
    ],
)
def test_cell_is_split_into_forms_outside_brackets(write_table, cell, forms):
    dataset = wordlist.read_wordlist(write_table(f'language,concept,form\nA,hand,"{cell}"\n'))
    assert dataset.tables["senses"]["form"].to_pylist() == forms


def test_suspected_placeholder_logs_warning(write_table, caplog):
    rows = "".join(f"A,c{n},ask Maria\n" for n in range(10))
    wordlist.read_wordlist(write_table(f"language,concept,form\n{rows}"))
    assert "'ask Maria' is the word for 10 concepts in list-A" in caplog.text


def test_stress_mark_in_a_tsv_file_is_not_a_quotation(write_table):
    path = write_table('language\tconcept\tform\nA\thand\t"mano\nA\tarm\t"bratso\n', "tsv")
    assert {form for *_, form in read_words(path)} == {'"mano', '"bratso'}


@pytest.mark.parametrize(
    "content",
    [
        "language;glottocode;family;lat;lon;concept;form\nKu;TOKP1240;Creole;-6,5;190;hand;han\n",
        "language,glottocode,family,latitude,longitude,hand\nKu,tokp1240,Creole,-6.5,-170,han\n",
        "concept,Ku\nGlottocode,tokp1240\nFamily,Creole\nLatitude,-6.5\nLongitude,-170\nhand,han",
    ],
)
def test_language_metadata_is_preserved(write_table, content):
    [variety] = wordlist.read_wordlist(write_table(content)).tables["varieties"].to_pylist()
    assert list(variety.values())[:8] == [
        "list-Ku",
        "Ku",
        None,
        "tokp1240",
        "Creole",
        None,
        -6.5,
        -170,
    ]
    assert read_words(write_table(content)) == {("list-Ku", "own:hand", "han")}


def test_role_like_heading_over_forms_is_a_word_column(write_table):
    assert ("list-lat", "own:hand", "manus") in read_words(
        write_table("concept,eng,lat\nhand,hand,manus\n")
    )
    assert ("list-Ku", "own:long", "lo") in read_words(
        write_table("language,hand,long\nKu,ma,lo\n")
    )


def test_dialects_are_separate_varieties(write_table):
    path = write_table("language,dialect,concept,form\nKu,North,hand,ma\nKu,South,arm,ma\n")
    assert read_words(path) == {
        ("list-Ku North", "own:hand", "ma"),
        ("list-Ku South", "own:arm", "ma"),
    }


def test_explicit_concept_ids_are_used(write_table):
    path = write_table(
        "language,gloss,Concepticon_ID,synset,form\n"
        "A,mano,1277.0,,a\nA,big,,01382086-s,b\nA,wn:02084071-n,,,c\nA,sago,NA,,d\n"
    )
    concepts = wordlist.read_wordlist(path).tables["senses"]["concept"].to_pylist()
    assert concepts == ["concepticon:1277", "wn:01382086-a", "wn:02084071-n", "own:sago"]


def test_unknown_synsets_log_warning(write_table, caplog):
    wordlist.read_wordlist(write_table("language,synset,form\nA,02084071-n,a\nA,02086723-n,b\n"))
    assert "lacks 1 of its 2 synsets, such as wn:02086723-n" in caplog.text


def test_segments_loans_and_sources_are_kept(write_table):
    path = write_table("DOCULECT\tCONCEPT\tTOKENS\tLOAN\tSOURCE\nA\thand\tm a\tyes\tp. 4\n", "qlc")
    [sense] = wordlist.read_wordlist(path).tables["senses"].to_pylist()
    assert [sense[k] for k in ("form", "segments", "loan", "source")] == ["ma", "m a", True, "p. 4"]


INVALID_TABLES = {
    "not UTF-8": "language,concept,form\nA,tree,Bäume\n".encode("cp1252"),
    "any of the columns wrd, vrt": "language,concept,wrd,vrt\nA,hand,ma,mo\n",
    "row 1: the header has no language column": "concept,form\nhand,ma\n",
    "row 3: this row has 4 cells": "language,concept,form\nA,arm,mi\nA,hand,ma,mo\n",
    "row 2: a quotation mark": 'language,concept,form\nA,hand,"ma\nA,arm,mi\n',
    "row 3: this word has no language": "language,concept,form\n"
    "A,hand,ma\n,arm,mi\nB,arm,mo\nB,ear,mu\n",
    "row 2: a spreadsheet took a word": "language,concept,form\nA,plural,#NAME?\n",
    "row 2: latitude 145 is not on the globe": "language,concept,form,latitude\nA,hand,ma,145\n",
    "row 2: 'German' is not a Glottocode": "language,concept,form,glottocode\nA,hand,ma,German\n",
    "two columns are headed 'form'": "language,concept,form,Form\nA,hand,ma,mi\n",
    "not clear where its languages": ",Site one,Site two\nqq1x,ma,mi\nqq2x,mo,mu\n",
    "holds word pairs": "word1,word2,score\nhand,arm,5\n",
    "a header but no words": "language,concept,form\n",
    "holds no table": "",
    "at most 20,000,000 cells": "language,concept,form" + "," * 9000 + "\na,b,c" * 9000,
    "at most 10,000,000 characters": "language,concept,form\na,b," + "c" * 10_000_001,
    "not a readable xlsx": build_workbook(A=ROWS)[:300],
}


@pytest.mark.parametrize(("message", "content"), INVALID_TABLES.items(), ids=INVALID_TABLES)
def test_invalid_or_ambiguous_table_reports_cause(write_table, message, content):
    with pytest.raises(FileError, match=message):
        wordlist.read_wordlist(write_table(content))


def test_table_over_size_limit_is_rejected(write_table):
    path = write_table(LONG)
    with path.open("r+b") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(FileError, match="at most 100 MB"):
        wordlist.read_wordlist(path)


@pytest.mark.parametrize(
    ("name", "header"),
    [("list.csv", "language,concept,form"), ("forms.csv", "Language_ID,Parameter_ID,Form")],
)
def test_oversized_table_in_directory_is_rejected_not_skipped(tmp_path, name, header):
    (directory := tmp_path / "field").mkdir()
    (directory / "small.csv").write_text(LONG, encoding="utf-8")
    with (directory / name).open("w") as file:
        file.write(header + "\nGerman,hand,Hand" * 200)
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(FileError, match=f"{name}.*at most 100 MB"):
        ingest.read_datasets([directory], tmp_path / "scratch")


def test_other_shared_tables_are_not_detected_as_wordlists(shared):
    tables = [p for p in shared.glob("*/*") if p.suffix in (".csv", ".tsv", ".txt")]
    tables += shared.glob("multisimlex/cross-lingual/ENG-*")
    assert len(tables) > 20
    assert [path for path in tables if wordlist.is_wordlist(path)] == []


NAMES = st.text("abéñŋ", min_size=1, max_size=4)


@settings(max_examples=40)
@given(st.lists(st.tuples(NAMES, NAMES, NAMES), min_size=1), st.sampled_from(",;\t"), st.randoms())
def test_order_duplicates_and_normal_form_do_not_matter(tmp_path_factory, rows, delimiter, random):
    text = io.StringIO()
    shuffled = random.sample(rows * 2, 2 * len(rows))
    csv.writer(text, delimiter=delimiter).writerows([ROWS[0], *shuffled])
    path = tmp_path_factory.mktemp("property") / "list.csv"
    path.write_bytes(normalize("NFD", text.getvalue()).encode())
    assert read_words(path) == {(f"list-{a}", f"own:{b}", form) for a, b, form in rows}


@settings(max_examples=150)
@given(st.data())
def test_corrupt_table_parses_or_raises_file_error(tmp_path_factory, corrupt_content, data):
    original = data.draw(st.sampled_from([*LAYOUTS.values(), WORKBOOK]))
    path = tmp_path_factory.mktemp("corrupt") / "list.csv"
    path.write_bytes(data.draw(corrupt_content(original)))
    wordlist.is_wordlist(path)
    try:
        actual = read_words(path)
    except FileError as error:
        assert error.path == str(path)
    else:
        assert actual and all(map(all, actual))
