import pytest

from colexis import InputError
from colexis.evaluate import read_benchmarks


def test_multisimlex_has_thirteen_languages_and_one_blank_word(shared):
    sizes = {
        benchmark.label: len(benchmark.pairs)
        for benchmark in read_benchmarks(shared / "multisimlex")
    }
    assert sizes.pop("est") == 1887
    assert len(sizes) == 12 and set(sizes.values()) == {1888}


def test_language_selects_one_benchmark_and_split_selects_half_its_pairs(shared):
    (arabic,) = read_benchmarks(shared / "multisimlex", "arb")
    odd, even = (arabic.select_split(name).pairs for name in ("odd", "even"))
    assert (list(odd["id"][:2]), list(even["id"][:2]), len(odd)) == (["1", "3"], ["2", "4"], 944)
    with pytest.raises(InputError, match="Choose from all, odd, even"):
        arabic.select_split("test")


def test_cross_lingual_languages_are_detected_from_the_file(shared):
    (benchmark,) = read_benchmarks(shared / "multisimlex/cross-lingual/CMN-CYM.csv")
    assert (benchmark.label, benchmark.pairs["word2"][0]) == ("cmn-cym", "dinas")


def test_simlex_languages_are_detected_from_file_names(shared):
    benchmarks = read_benchmarks(shared / "similarity")
    assert [benchmark.label for benchmark in benchmarks] == [
        "hrv",
        "eng",
        "deu",
        "heb",
        "ita",
        "rus",
    ]
    assert {len(benchmark.pairs) for benchmark in benchmarks} == {999}


def test_duplicate_id_error_names_the_row(tmp_path):
    (tmp_path / "translation.csv").write_text("ID,ENG 1,ENG 2\n1,a,b\n1,c,d\n")
    (tmp_path / "scores.csv").write_text("ID,ENG\n1,3\n")
    with pytest.raises(InputError, match=r"translation\.csv, row 3: ID '1' is duplicated"):
        read_benchmarks(tmp_path)


def test_uppercase_words_in_file_names_are_not_parsed_as_rare_iso_codes(tmp_path):
    for name in ("CMN-YUE", "EN-MEN-TR-3k", "EN-WS-353-ALL", "MEN-DEV"):
        (tmp_path / f"{name}.txt").write_text("cat\tdog\t3\n")
    assert [benchmark.label for benchmark in read_benchmarks(tmp_path, "eng")] == ["eng"] * 3
    assert read_benchmarks(tmp_path / "CMN-YUE.txt")[0].label == "cmn-yue"
