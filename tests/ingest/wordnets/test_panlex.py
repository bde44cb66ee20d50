import pytest

from colexis.errors import FileError

# Lines 1 and 2 of the short list are ALL and ASH. Line 1 of the long one is I.
ALL, ASH, ME = "concepticon:98", "concepticon:646", "concepticon:1209"


def build_swadesh_list(length, *lines):
    return "\n".join([*lines, *[""] * (length - len(lines))]) + "\n"


def test_variety_in_both_lists_is_one_variety_of_one_dataset(read_sources, write_file, tmp_path):
    write_file("corpus/swadesh110/fra-000.txt", build_swadesh_list(110, "tout\ttous", "cendre"))
    write_file("corpus/swadesh207/fra-000.txt", build_swadesh_list(207, "je"))
    write_file("corpus/swadesh110/art-012.txt", build_swadesh_list(110, "017"))
    write_file("corpus/langs110.txt", "fra-000\tfra\ti\tLatin\tfrançais\tfra-000\n")
    result = read_sources(tmp_path / "corpus")
    assert result.get_rows("senses", "form concept") == {
        ("tout", ALL),
        ("tous", ALL),
        ("cendre", ASH),
        ("je", ME),
    }
    assert result.get_rows("varieties", "id name iso") == {("fra-000", "français", "fra")}
    assert result.dataset.dropped == {"concept list or artificial language": 1}
    assert (result.dataset.name, result.skipped) == ("panlex", {})


def test_partial_corpus_gets_distinct_name(read_sources, write_file):
    file = write_file("swadesh110/fra-000.txt", build_swadesh_list(110, "tout"))
    assert read_sources(file.parent).dataset.name == "panlex-swadesh110"
    assert read_sources(file).dataset.name == "panlex-fra-000-110"


def test_frequent_affix_is_dropped_and_bound_root_kept(read_sources, write_file):
    lines = ["y-\tka-", "y-\tka-", "y-\tka-\tka-", "y-\t?"]
    result = read_sources(write_file("mor-000.txt", build_swadesh_list(110, *lines)))
    assert result.get_rows("senses", "form") == {("ka-",)}
    assert result.dataset.dropped == {"affix listed as a word": 4, "no letter": 1}


@pytest.mark.parametrize(
    ("name", "lines"), [("fra-000.txt", 109), ("fra-000.txt", 111), ("swadesh207/fra-000.txt", 110)]
)
def test_list_of_another_length_is_rejected(read_sources, write_file, name, lines):
    with pytest.raises(FileError, match=f"one line a concept.*has {lines}"):
        read_sources(write_file(name, "mot\n" * lines))
