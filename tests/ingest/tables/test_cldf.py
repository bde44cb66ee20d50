import csv
import io
import json
import zipfile

import pycldf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colexis.errors import FileError
from colexis.ingest.readers.cldf import columns, read_cldf

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
FILES = {
    "words.csv": "Lect,Meaning,Word,Sounds,Loan,Refs\n"
    "ku,1,ma,m a,true,a[1];b\nku,2,NA,n a,,\nku,2,?,,,\n",
    "lects.csv": "Key,Label,Code,Latitude\nku,Ku,tokp1240,-6.5\nunused,U,,\n",
    "meanings.csv": "Key,Label,Set\n1,the hand,1277\n2,sago,\n",
}
SENSES = [
    ["demo-ku", "ma", "concepticon:1277", "m a", True, "a[1];b", None],
    ["demo-ku", "NA", "own:sago", "n a", None, None, None],
]


def build_table_spec(url, kind, **terms):
    columns = [{"name": n} | ({"propertyUrl": TERMS + t} if t else {}) for n, t in terms.items()]
    return {"url": url, "dc:conformsTo": TERMS + kind, "tableSchema": {"columns": columns}}


def build_metadata():
    references = {"Lect": "languageReference", "Meaning": "parameterReference"}
    words = {"Word": "form", "Sounds": "segments", "Loan": "", "Refs": "source"}
    return {
        "rdf:ID": "demo",
        "dc:license": "https://creativecommons.org/licenses/by-nc/4.0/",
        "dc:bibliographicCitation": "Demo 2024",
        "tables": [
            build_table_spec("words.csv", "FormTable", **references, **words),
            build_table_spec(
                "lects.csv", "LanguageTable", Key="id", Label="name", Code="glottocode", Latitude=""
            ),
            build_table_spec(
                "meanings.csv", "ParameterTable", Key="id", Label="name", Set="concepticonReference"
            ),
        ],
    }


def write_dataset(directory, files=FILES, metadata=None, encoding="utf-8"):
    for name, text in files.items():
        (directory / name).write_bytes(text.encode(encoding))
    (directory / "x-metadata.json").write_text(
        json.dumps(metadata or build_metadata()), encoding="utf-8"
    )
    return directory


def read_senses(path):
    columns = ["language", "form", "concept", "segments", "loan", "source", "frequency"]
    rows = read_cldf(path).tables["senses"].select(columns).to_pylist()
    return [list(row.values()) for row in rows]


def test_columns_are_found_by_their_terms(tmp_path):
    dataset = read_cldf(write_dataset(tmp_path))
    assert read_senses(tmp_path) == read_senses(tmp_path / "x-metadata.json") == SENSES
    [variety] = dataset.tables["varieties"].to_pylist()
    assert (variety["name"], variety["glottocode"], variety["latitude"]) == ("Ku", "tokp1240", -6.5)
    assert (dataset.licence, dataset.citation) == ("CC BY-NC 4.0", "Demo 2024")
    assert dataset.dropped == {"no word": 1}
    assert not dataset.needs_matching


@pytest.mark.parametrize(
    ("dialect", "transform"),
    [
        ({"delimiter": "\t"}, lambda text: text.replace(",", "\t")),
        ({"encoding": "utf-16"}, str),
        ({"header": False}, lambda text: text.partition("\n")[2]),
        ({"skipRows": 1}, lambda text: f"Title\n{text}"),
        ({"commentPrefix": "%"}, lambda text: text.replace("\n", "\n% a, remark\n")),
        ({"quoteChar": "'"}, lambda text: text.replace(",ma,", ",'ma',")),
        ({}, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n").replace(",ma,", ", ma ,")),
    ],
)
def test_dialect_is_honoured(tmp_path, dialect, transform):
    files = {name: transform(text) for name, text in FILES.items()}
    write_dataset(
        tmp_path, files, build_metadata() | {"dialect": dialect}, dialect.get("encoding", "utf-8")
    )
    assert read_senses(tmp_path) == SENSES


def test_separators_and_nulls_are_honoured(tmp_path):
    metadata = build_metadata()
    _, meaning, word, sounds, *_ = metadata["tables"][0]["tableSchema"]["columns"]
    meaning["separator"], word["null"], sounds["separator"] = " ", "none", "."
    words = "Lect,Meaning,Word,Sounds\nku,1 2,ma,m.a\nku,1,none,\n"
    actual = read_senses(write_dataset(tmp_path, FILES | {"words.csv": words}, metadata))
    assert [row[1:4] for row in actual] == [
        ["ma", c, "m a"] for c in ("concepticon:1277", "own:sago")
    ]


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ({"virtual": True, "valueUrl": "http://example.org/lects/ku"}, "Meaning,Word\n1,ma\n"),
        ({"virtual": True, "default": "ku"}, "Meaning,Word\n1,ma\n"),
        ({"default": "ku"}, "Lect,Meaning,Word\n,1,ma\n"),
        ({"titles": "Spoken in"}, "Spoken in,Meaning,Word\nku,1,ma\n"),
    ],
)
def test_metadata_may_supply_a_column(tmp_path, column, words):
    metadata = build_metadata()
    metadata["tables"][0]["tableSchema"]["columns"][0] |= column
    [sense] = read_senses(write_dataset(tmp_path, FILES | {"words.csv": words}, metadata))
    assert sense[:2] == ["demo-ku", "ma"]


def test_virtual_column_may_say_that_the_ids_are_iso_codes(tmp_path):
    metadata = build_metadata()
    metadata["tables"][1]["tableSchema"]["columns"].append(
        {"virtual": True, "propertyUrl": TERMS + "iso639P3code", "valueUrl": "{Key}"}
    )
    dataset = read_cldf(write_dataset(tmp_path, metadata=metadata))
    assert dataset.tables["varieties"]["iso"].to_pylist() == ["ku"]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from("12"), st.text('aé,"#\n', min_size=1)), min_size=1),
    st.randoms(),
)
def test_order_and_duplicates_do_not_matter(tmp_path_factory, rows, random):
    rows = [("ku", meaning, f"k{word}a") for meaning, word in rows]
    text = io.StringIO()
    csv.writer(text).writerows(
        [("Lect", "Meaning", "Word"), *random.sample(rows * 2, 2 * len(rows))]
    )
    directory = write_dataset(
        tmp_path_factory.mktemp("property"), FILES | {"words.csv": text.getvalue()}
    )
    concepts = {"1": "concepticon:1277", "2": "own:sago"}
    assert {(row[1], row[2]) for row in read_senses(directory)} == {
        (w, concepts[m]) for _, m, w in rows
    }


def test_table_may_be_zipped(tmp_path):
    (write_dataset(tmp_path) / "words.csv").unlink()
    with zipfile.ZipFile(tmp_path / "words.csv.zip", "w") as archive:
        archive.writestr("words.csv", FILES["words.csv"])
    assert read_senses(tmp_path) == SENSES


def test_word_known_only_in_transcription_is_kept(tmp_path):
    write_dataset(
        tmp_path, FILES | {"words.csv": "Lect,Meaning,Word,Sounds\nku,1,?,m a\nku,2,?,?/ʔ\n"}
    )
    assert [row[1] for row in read_senses(tmp_path)] == ["ma"]


def test_without_metadata_the_default_names_apply(tmp_path):
    forms = tmp_path / "forms.csv"
    forms.write_text("ID;Language_ID;Parameter_ID;Form\n1;stan1295;hand;Hand\n", encoding="utf-8")
    dataset = read_cldf(forms, "mine")
    assert dataset.tables["senses"]["concept"].to_pylist() == ["own:hand"]
    assert dataset.tables["varieties"]["glottocode"].to_pylist() == ["stan1295"]
    assert dataset.needs_matching
    (tmp_path / "parameters.csv").write_text("ID,Concepticon_ID\nhand,1277\n", encoding="utf-8")
    assert read_senses(tmp_path)[0][2] == "concepticon:1277"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Lect,Meaning,Word\nku,1,a\nki,1,b\n", "row 3: language 'ki' is not in lects.csv"),
        ("Lect,Meaning,Word\nku,9,a\n", "row 2: parameter '9' is not in meanings.csv"),
        ("Lect,Meaning,Word\nku,1,a,b\n", "row 2: this row has 4 cells"),
        ("Lect;Meaning;Word\nku;1;a\n", "no column 'Lect'"),
        ("Lect,Meaning,Word\n", "holds no form"),
    ],
)
def test_invalid_table_reports_file_and_row(tmp_path, words, message):
    with pytest.raises(FileError, match=f"words.csv.*{message}"):
        read_cldf(write_dataset(tmp_path, FILES | {"words.csv": words}))


@pytest.mark.parametrize("url", ["../words.csv", "https://example.invalid/words.csv"])
def test_table_outside_the_directory_is_not_read(tmp_path, url):
    metadata = build_metadata()
    metadata["tables"][0]["url"] = url
    with pytest.raises(FileError, match="outside the dataset's directory"):
        read_cldf(write_dataset(tmp_path, metadata=metadata))


@pytest.mark.filterwarnings("ignore:Unspecified column")
@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("lingpy_cldf", "concepticon:1705"),
        ("wordlist", "concepticon:1209"),
        ("wold_1_cldf", "own:the world"),
    ],
)
def test_example_datasets_match_pycldf(shared, name, first):
    directory = shared / "formats" / "cldf" / name
    rows = pycldf.Dataset.from_metadata(directory / "Wordlist-metadata.json")["FormTable"]
    expected = [
        [f"{name}-{r['Language_ID']}", r["Form"].strip()] for r in rows if r["Parameter_ID"]
    ]
    assert [row[:2] for row in read_senses(directory)] == expected
    assert read_senses(directory)[0][2] == first


def test_borrowing_table_marks_loans(shared):
    loans = {row[1]: row[4] for row in read_senses(shared / "formats" / "cldf" / "wold_1_cldf")}
    assert (loans["dunia"], loans["mtoto"]) == (True, None)


@settings(max_examples=200)
@given(st.data(), st.sampled_from([*FILES, "x-metadata.json"]))
def test_corrupt_dataset_parses_or_raises_file_error(tmp_path_factory, corrupt_content, data, name):
    directory = write_dataset(tmp_path_factory.mktemp("corrupt"))
    (directory / name).write_bytes(data.draw(corrupt_content((directory / name).read_bytes())))
    try:
        actual = read_senses(directory)
    except FileError as error:
        assert error.path.startswith(str(directory))
    else:
        assert actual and all(all(row[:3]) for row in actual)


def test_two_unlinked_parameters_of_one_name_stay_two_concepts(tmp_path):
    files = FILES | {"meanings.csv": "Key,Label,Set\n1,sago,\n2,sago,\n"}
    assert [row[2] for row in read_senses(write_dataset(tmp_path, files))] == [
        "own:sago (1)",
        "own:sago (2)",
    ]


@pytest.mark.parametrize("extra_row", ["", "  \n", f'ku,2,?,,,,"{"x" * 5000}"\n'])
def test_table_parsed_in_blocks_equals_table_parsed_whole(tmp_path, monkeypatch, extra_row):
    header = "Lect,Meaning, Word ,Sounds,Loan,Refs,Remark\n"
    rows = "".join(f'ku,{i % 2 + 1},mã{i},m a,,,"two\nlines"\n' for i in range(300))
    path = write_dataset(tmp_path, FILES | {"words.csv": header + rows + extra_row + rows})
    expected = read_cldf(path)
    monkeypatch.setattr(columns, "_BLOCK_BYTES", 2048)
    assert len(expected.tables["senses"]) == 600
    assert read_cldf(path) == expected


def test_invalid_row_in_a_later_block_is_reported_by_number(tmp_path, monkeypatch):
    monkeypatch.setattr(columns, "_BLOCK_BYTES", 2048)
    words = FILES["words.csv"] + "ku,1,ma,m a,,\n" * 500 + "ku,1\n"
    with pytest.raises(FileError, match="row 505: this row has 2 cells"):
        read_cldf(write_dataset(tmp_path, FILES | {"words.csv": words}))
