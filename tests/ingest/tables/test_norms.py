import pytest

from colexis.errors import FileError
from colexis.ingest.norms import read_norms


@pytest.fixture
def read_rows(tmp_path):
    def read_rows(rows):
        (tmp_path / "norms.tsv").write_text("CONCEPTICON_ID\tA\tB\n" + rows, encoding="utf-8")
        return read_norms(tmp_path / "norms.tsv")

    return read_rows


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1\t1.234\t0.5\n2\t12\t1\n", [1.234, 12]),
        ("1\t1,234\t0,5\n2\t12\t1\n", [1.234, 12]),
        ("1\t1\tx\n2\t12a\ty\n", ["1", "12a"]),
    ],
)
def test_column_is_parsed_by_the_decimal_mark_of_the_table(read_rows, rows, expected):
    assert read_rows(rows)["a"].tolist() == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1\t1,234\t0.5\n2\t12\t1\n", "row 2: A is '1,234', which may be thousands"),
        ("1\t1.234\t0,5\n2\t12\t1\n", "row 2: A is '1.234', which may be thousands"),
        ("1\t5\tx\n2\t#DIV/0!\ty\n", "row 3: A is '#DIV/0!', which is not a number"),
        ("", "a header but no rows"),
    ],
)
def test_invalid_or_ambiguous_number_is_rejected(read_rows, rows, message):
    with pytest.raises(FileError, match=message):
        read_rows(rows)
