"""Habits of published wordlists and field workbooks, with invented words."""

import zipfile

import pytest

from colexis.errors import FileError
from colexis.ingest.tables.forms import FormParser, infer_missing_marks
from colexis.ingest.tables.wordlist import read_wordlist

GLOSSES = ["hand", "arm", "leg", "tree", "fire", "sun", "moon", "water"]
FRENCH = ["main", "bras", "jambe", "arbre", "feu", "soleil", "lune", "eau"]
WORDS = {
    "Aro": ["pelu", "pelu", "kaŋa", "moru", "ɲili", "daro", "wenu", "ʔiro"],
    "Bek": ["tano", "liso", "gaʔu", "welo", "nepo", "soka", "bulu", "yamo"],
    "Cel": ["ruma", "siko", "depa", "kaju", "ʔafi", "lero", "fula", "waʔe"],
}
EXPECTED = {(name, *pair) for name in WORDS for pair in zip(GLOSSES, WORDS[name], strict=True)}


def render_concept_rows(template):
    """Format `template` for each concept: `n` is its number, `g` and `f` gloss it."""
    rows = enumerate(zip(GLOSSES, FRENCH, *WORDS.values(), strict=True), 1)
    return "".join(template.format(n=n, g=g, f=f, a=a, b=b, c=c) for n, (g, f, a, b, c) in rows)


def join_cells(template, values):
    return ",".join(template.format(value) for value in values)


def render_language_rows(prefix="{}", cell="{}"):
    return "".join(f"{prefix.format(n)},{join_cells(cell, WORDS[n])}\n" for n in WORDS)


def read_rows(tmp_path, text):
    (path := tmp_path / "list.csv").write_text(text, encoding="utf-8")
    return read_wordlist(path, "x").tables["senses"].to_pylist()


def read_senses(tmp_path, text):
    rows = read_rows(tmp_path, text)
    return {(row["language"][2:], row["concept"][4:], row["form"]) for row in rows}


LAYOUTS = {
    "repeated rows": "Gloss,Aro,Bek,Cel\n" + render_concept_rows("{g},{a},{b},{c}\n" * 4),
    "sparse header below the first headings": "No.,English,,,,,,\n\n,,Aro,,Bek,,Cel,\n"
    + render_concept_rows("{n}.,{g},{a},1,{b},1 or 2,{c},2\n"),
    "empty first cell in the first row": "Old_number,Li_meaning,Aro,Bek,Cel\n"
    + render_concept_rows(",{g},{a},{b},{c}\n"),
    "subheadings under each language": "Meaning,,Aro,,,Bek,,,Cel,,\n"
    + ",root"
    + ",Basic orthography,IPA,Additional meanings" * 3
    + "\n"
    + render_concept_rows("{g},{a}k,{a}h,{a},big {g},{b}h,{b},,{c}h,{c},\n"),
    "attribute of each language": "Gloss,Aro,Aro stem,Bek,Bek stem,Cel\n"
    + render_concept_rows("{g},{a},{a}k,{b},{b}k,{c}\n"),
    "two unlabelled transcriptions": "Gloss,Aro,Aro,Bek,Bek,Cel,Cel\n"
    + render_concept_rows("{g},{a},[{a}ː],{b},[{b}ː],{c},[{c}ː]\n"),
    "column of symbols": "Gloss,P.,Aro,Bek,Cel\n"
    + render_concept_rows("{g},N^{n} S$,{a},{b},{c}\n"),
    "fused headings": "MasterGloss,Aro,Bek,Cel,NewCategory,speakercode\n"
    + render_concept_rows("{g},{a},{b},{c},K{b},s{c}\n"),
    "second gloss last": "Gloss,Aro,Bek,Cel,French\n"
    + render_concept_rows("{g},{a},{b},{c},{f}\n"),
    "rows of citations": "Gloss,Aro,Bek,Cel\n"
    + render_concept_rows("{g},{a},{b},{c}\n,Li 1990: {n},Ono 2001: {n},fieldnotes\n"),
    "tables side by side": "No.,Gloss,Aro,,No.,Gloss,Bek,Cel\n"
    + "".join(
        f"{i},{GLOSSES[i]},{WORDS['Aro'][i]},,"
        f"{i},{GLOSSES[~i]},{WORDS['Bek'][~i]},{WORDS['Cel'][~i]}\n"
        for i in range(8)
    ),
    "gloss written once, with sites": "Gloss,Site,Form\n"
    + render_concept_rows("{g},Aro,{a}\n,Bek,{b}\n,Cel,{c}\n"),
    "cognate columns without headings": f"WORD,{join_cells('{},', GLOSSES)}\n"
    + render_language_rows(cell="{},M"),
    "cognate columns under merged glosses": f"Informant,{join_cells('{0},{0}', GLOSSES)}\n"
    + render_language_rows(cell="{},A"),
    "subheadings under each gloss": f"Language,{join_cells('{},', GLOSSES)}\n"
    + ",spelling,IPA" * 8
    + "\n"
    + render_language_rows(cell="{0}h,{0}"),
    "English header below others": f"Words,{join_cells('W{}', range(8))}\n"
    f"français,{','.join(FRENCH)}\nanglais,{','.join(GLOSSES)}\n" + render_language_rows(),
    "translation below the header": f"Language,{','.join(GLOSSES)}\nFrench,{','.join(FRENCH)}\n"
    + render_language_rows(),
    "group before the language": f",,{','.join(GLOSSES)}\n"
    + render_language_rows("Upper Hills,{}"),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_layout_gives_the_same_senses(tmp_path, text):
    assert read_senses(tmp_path, text) == EXPECTED


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Gloss,Aro,Aro,Cel\n", ["Aro (B)", "Aro (C)", "Cel"]),
        ("Gloss,Aro,Aro,Cel\nVillage,Hill,Coast,\n", ["Aro (Coast)", "Aro (Hill)", "Cel"]),
        (
            ",Aro,Bek,Cel\nGloss,Li 1990,Li 1990,own\n",
            ["Aro (Li 1990)", "Bek (Li 1990)", "Cel (own)"],
        ),
        ("Gloss,French,Italian,Romanian\n", ["French", "Italian", "Romanian"]),
    ],
)
def test_complete_lists_are_separate_varieties(tmp_path, header, expected):
    senses = read_senses(tmp_path, header + render_concept_rows("{g},{a},{b},{c}\n"))
    assert sorted({variety for variety, _, _ in senses}) == expected


def test_villages_of_one_language_are_not_pooled_in_a_transposed_table(tmp_path):
    text = f"Language,Village,{','.join(GLOSSES)}\n" + render_language_rows("Tolai,{}")
    assert read_senses(tmp_path, text) == {(f"Tolai {v}", g, form) for v, g, form in EXPECTED}


def test_column_that_repeats_more_than_the_languages_is_ignored(tmp_path, caplog):
    syllables = [consonant + vowel for consonant in "ptkmnŋsl" for vowel in "aeiou"]
    rows = (
        f"{GLOSSES[i % 8]} {i},{s}ʔu,ʔa{s},{syllables[i // 2]}ŋ\n" for i, s in enumerate(syllables)
    )
    senses = read_senses(tmp_path, "Gloss,Aro,Bek,Xyz\n" + "".join(rows))
    assert {variety for variety, _, _ in senses} == {"Aro", "Bek"}
    assert "`columns={'Xyz': 'form'}`" in caplog.text


def test_each_language_has_the_source_beside_it(tmp_path):
    text = "Gloss,Aro,Source,Bek,Cel,Ref.\n" + render_concept_rows("{g},{a},Li,{b},{c},Ono\n")
    sources = {(row["language"], row["source"]) for row in read_rows(tmp_path, text)}
    assert sources == {("x-Aro", "Li"), ("x-Bek", None), ("x-Cel", "Ono")}


def test_concept_named_like_a_heading_may_have_many_rows(tmp_path):
    dates = [f"date,{form},,\n" for form in ("tamar", "kurma", "balah")]
    text = "Gloss,Aro,Bek,Cel\n" + render_concept_rows("{g},{a},{b},{c}\n")
    senses = read_senses(tmp_path, text + "".join(dates) + render_concept_rows("{g},{a},{b},{c}\n"))
    assert {form for _, gloss, form in senses if gloss == "date"} == {"tamar", "kurma", "balah"}


def test_long_table_with_only_regions_is_refused(tmp_path):
    text = "MasterGloss,originalform,recorder,tribalregion\n"
    with pytest.raises(FileError, match="columns="):
        read_rows(tmp_path, text + render_concept_rows("{g},{a},mj,wc\n{g},{b},gar,oyb\n"))


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("pelu or tano (old word)", ["pelu", "tano"]),
        ("temaʔek~tepaʔek", ["temaʔek", "tepaʔek"]),
        ("tula~tulai", ["tula~tulai"]),
        ("pelu = pe-lu", ["pelu"]),
        ("pelu ‘sajino’ (N86:152)", ["pelu"]),
        ("pelu(N86:158)", ["pelu"]),
        ("pelu; Li 1990: 12", ["pelu"]),
        ("tapa 'to pound", ["tapa"]),
        ("ʔo33 / 54ˀ", ["ʔo33"]),
        ("[[ho, meŋ]]", ["ho", "meŋ"]),
        ("/siru(n)/", ["siru"]),
        ("<ku(fila)>", ["ku(fila)"]),
        ("d(eŋ", ["d(eŋ"]),
        ("<i>pelu</i>", ["pelu"]),
        ("pelu)", ["pelu)"]),
        ("not used", []),
    ],
)
def test_cell_is_parsed_into_forms(cell, expected):
    assert [form.text for form in FormParser().parse_cell(cell)] == expected


def test_repeated_negative_remark_is_a_missing_mark():
    cells = [
        ("ice", "no such thing"),
        ("snow", "no such thing"),
        ("a", "no kaŋi"),
        ("b", "no kaŋi"),
    ]
    assert infer_missing_marks([cells]) == ["no such thing"]


def test_merged_cell_of_an_ods_workbook_counts_for_each_row(tmp_path):
    def render_cell(text, attributes=""):
        start_tag = f'<table:table-cell office:value-type="string" {attributes}>'
        return f"{start_tag}<text:p>{text}</text:p></table:table-cell>"

    rows = [
        render_cell("gloss") + render_cell("Aro"),
        render_cell("hand") + render_cell("pelu", 'table:number-rows-spanned="2"'),
        render_cell("arm") + "<table:covered-table-cell/>",
    ]
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    body += "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path := tmp_path / "list.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    senses = read_wordlist(path).tables["senses"].to_pylist()
    assert [(s["concept"], s["form"]) for s in senses] == [
        ("own:hand", "pelu"),
        ("own:arm", "pelu"),
    ]


def test_each_language_may_have_its_own_glosses(tmp_path):
    text = "Aro,Aro_gloss,Bek,Bek_gloss\npelu,hand,pilo,arm\nmoru,tree,mori,\n,,daro,sun\n"
    assert read_senses(tmp_path, text) == {
        *[("Aro", "hand", "pelu"), ("Aro", "tree", "moru")],
        *[("Bek", "arm", "pilo"), ("Bek", "tree", "mori"), ("Bek", "sun", "daro")],
    }


def test_unquoted_line_breaks_in_cells_are_refused(tmp_path):
    text = "No.,Gloss,Aro,Bek,Cel\n" + render_concept_rows("{n}.,{g},{a}\n{a}k,{b},{c}\n")
    with pytest.raises(FileError, match="row 2: a cell of this row continues on the next line"):
        read_rows(tmp_path, text)
