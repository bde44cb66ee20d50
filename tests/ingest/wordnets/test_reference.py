import pytest

from colexis.errors import FileError

GLOTTOLOG = (
    "ID,Name,Macroarea,Latitude,Longitude,Glottocode,ISO639P3code,Level,Family_ID,Language_ID\n"
    "minn1241,Min Nan Chinese,Eurasia,24.5,118.2,minn1241,nan,language,sino1245,\n"
)
CONCEPTICON = (
    "ID\tGLOSS\tSEMANTICFIELD\tDEFINITION\tONTOLOGICAL_CATEGORY\tREPLACEMENT_ID\n"
    "2\tDUST\tThe physical world\tSmall particles.\tPerson/Thing\t7\n"
)


@pytest.mark.parametrize(
    "text",
    [
        GLOTTOLOG,
        GLOTTOLOG.replace(",", ";").replace(".", ","),
        "Glottolog 5\n\n" + GLOTTOLOG.replace("language", "Language"),
        GLOTTOLOG + GLOTTOLOG.partition("\n")[2],
    ],
)
def test_glottolog_is_detected_by_header(read_sources, write_file, text):
    result = read_sources(write_file("table.csv", text))
    assert (result.dataset.name, len(result.dataset.tables["languoids"])) == ("glottolog", 1)
    assert result.get_rows("languoids", "iso level family language latitude") == {
        ("nan", "language", "sino1245", None, 24.5)
    }


@pytest.mark.parametrize("text", [CONCEPTICON, CONCEPTICON.replace("\t7", "\t7.0")])
def test_concepticon_is_detected_by_header(read_sources, write_file, text):
    result = read_sources(write_file("table.tsv", text))
    assert result.get_rows("concepticon", "concepticon gloss replacement") == {(2, "DUST", 7)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GLOTTOLOG.replace("24.5", "124.5"), "row 2: latitude 124.5"),
        (GLOTTOLOG.replace("language", "lect"), "row 2: Level is 'lect'"),
        (GLOTTOLOG + "x,Hokkien,,,,minn1241,,dialect,,\n", "row 3: two rows have the Glottocode"),
        (CONCEPTICON.replace("2\t", "two\t"), "row 2: ID is 'two'"),
        (CONCEPTICON.replace("DUST", ""), "row 2: GLOSS is empty"),
    ],
)
def test_invalid_cell_reports_row_and_column(read_sources, write_file, text, message):
    with pytest.raises(FileError, match=message):
        read_sources(write_file("table.txt", text))


def test_published_tables_are_read_whole(read_sources, shared):
    result = read_sources(shared / "glottolog", shared / "concepticon")
    files = {
        "glottolog": "glottolog/languages.csv",
        "concepticon": "concepticon/concepticon.tsv",
        "concepticon-relations": "concepticon/conceptrelations.tsv",
    }
    for name, file in files.items():
        [rows] = result.datasets[name].tables.values()
        assert len(rows) == len(set((shared / file).read_bytes().splitlines())) - 1
    assert result.skipped.keys() == {"wordnet.tsv"}
    text = (shared / "glottolog/classification.nex").read_text()
    assert len(result.datasets["tree-classification"].tables["tree"]) == text.count(":1")
