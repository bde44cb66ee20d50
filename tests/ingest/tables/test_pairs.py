from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colexis.embed.baselines.word2vec import read_word2vec_text
from colexis.errors import FileError
from colexis.ingest.tables.pairs import read_pairs

LAYOUTS = {
    "clean": "word1,word2,score\nscore,new,1.5\nnull,nan,9\n",
    "no header": "score\tnew\t1.5\nnull\tnan\t9\n",
    "numbered, no header": "1,score,new,1.5\n2,null,nan,9\n",
    "spaces": "score new 1.5\nnull  nan 9\n",
    "spaces under tabs": "word 1\tword 2\tscore\nscore new 1.5\nnull nan 9\n",
    "decimal commas": "Word 1;Word 2;Score\nscore;new;1,5\nnull;nan;9,0\n",
    "decimal commas, no header": "score;new;1,5\nnull;nan;9,0\n",
    "comments": "# A set, by us\n# Word 1\tWord 2\tHuman (mean)\nscore\tnew\t1.5\nnull\tnan\t9\n",
    "other order": "Title\n\nSCORE,word2,word1\n1.5,new,score\n\n9,nan,null\n",
    "other headings": "Wort A,Wort B,Wert\nscore,new,1.5\nnull,nan,9\n",
    "other numbers": "word1,word2,conc,SimLex999,SD\nscore,new,3,1.5,1\nnull,nan,3,9,1\n",
    "annotators": "Word 1,Word 2,Annotator 1,Annotator 2\nscore,new,1,2\nnull,nan,9,\n",
    "languages": "ID,ENG,FIN,PoS,score\n1,score,new,nouns,1.5\n2,null,nan,nouns,9\n",
}


@pytest.fixture
def read_rows(tmp_path):
    def read_rows(text, scores):
        (tmp_path / "pairs.txt").write_text(text, encoding="utf-8")
        pairs = read_pairs(tmp_path / "pairs.txt", scores)
        return pairs.filter(["word1", "word2", "score"]).to_numpy().tolist()

    return read_rows


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_pairs_are_the_same_however_they_were_saved(read_rows, text):
    assert read_rows(text, scores=True) == [["score", "new", 1.5], ["null", "nan", 9]]
    assert read_rows(text, scores=False) == [["score", "new"], ["null", "nan"]]


def test_pairs_to_be_scored_keep_every_row_in_order(read_rows):
    pairs = read_rows("left,right\nhot dog,\n#tag,tag\nleft,right\n", scores=False)
    assert pairs == [["left", "right"], ["hot dog", ""], ["#tag", "tag"], ["left", "right"]]


def test_incomplete_rows_are_dropped_with_warning(read_rows, caplog):
    assert read_rows("word1,word2,score\na,b,\nc,d,2\nTotal,,2\n", scores=True) == [["c", "d", 2]]
    assert "lack a word or a score (2)" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word1,word2,score\na,b,1\nc,d,high\n", "row 3: score is 'high'"),
        ("word1,word2,score\na,b,1,5\n", "row 2: this row has 4 cells"),
        ("word1,word2\na,b\n", "no column holds scores"),
        ("a\tb\t1\t2\nc\td\t3\t4\n", "several columns hold numbers"),
        ("a\nb\n", "it has no pairs"),
    ],
)
def test_invalid_pair_table_reports_cause(read_rows, text, message):
    with pytest.raises(FileError, match=message):
        read_rows(text, scores=True)


def test_every_published_simlex_has_its_999_pairs(shared):
    tables = {path.stem: read_pairs(path, True) for path in shared.glob("similarity/*")}
    assert [len(pairs) for pairs in tables.values()] == [999] * 6
    assert tables["simlex-croatian"].iloc[1].tolist() == ["zao", "užasan", 4.5]
    assert tables["simlex-german"].iloc[0].tolist() == ["alt", "neu", 0.076923077]


def test_multisimlex_annotators_are_averaged(shared):
    pairs = read_pairs(shared / "multisimlex" / "SPA.csv", scores=True)
    assert len(pairs) == 1888
    assert pairs.iloc[0].tolist() == ["brazo", "músculo", "1", "nouns", 1.4]


@settings(max_examples=150)
@given(st.data(), st.booleans())
def test_corrupt_pair_table_parses_or_raises_file_error(
    tmp_path_factory, corrupt_content, data, scores
):
    path = tmp_path_factory.mktemp("corrupt") / "pairs.txt"
    path.write_bytes(data.draw(corrupt_content(data.draw(st.sampled_from(list(LAYOUTS.values()))))))
    try:
        pairs = read_pairs(path, scores)
    except FileError as error:
        assert error.path == str(path)
    else:
        assert len(pairs) and pairs.notna().all(axis=None)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pairs-category.csv", "tree wood hand arm"),
        ("pairs-language-header.csv", "tree puu hand käsi"),
        ("pos-suffix.txt", "sun sunlight car automobile river water eat drink red green dog moon"),
    ],
)
def test_case_gives_expected_pairs(name, expected):
    pairs = read_pairs(Path(__file__).parent / "cases" / name, scores=False)
    assert pairs[["word1", "word2"]].to_numpy().ravel().tolist() == expected.split()


def test_vector_key_may_contain_a_space():
    path = Path(__file__).parent / "cases" / "vector-key.vec"
    vectors = read_word2vec_text(path, ["ice"], leading_count=21)
    assert (len(vectors), "ice" in vectors) == (21, False)
    assert vectors["ice cream"].tolist() == pytest.approx([1.233, 0.199, 0.909, -0.366])
