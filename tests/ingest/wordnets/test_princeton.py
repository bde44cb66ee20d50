import pytest

from colexis.errors import FileError

LICENCE = "  1 This software and database\n  14 WordNet 3.0 Copyright 2006 by Princeton  \n"
ADJECTIVES = (
    "00001740 00 a 01 able 0 002 = 05200169 n 0000 ! 00002098 a 0101 | having means; "
    '"able to swim"  \n'
    "00014358 00 s 02 abounding 0 galore(ip) 0 001 & 00013887 a 0000 | in abundance  \n"
)
VERBS = "00001740 29 v 02 breathe 0 take_a_breath 0 000 02 + 02 00 + 08 00 | draw air  \n"


def test_data_files_give_words_glosses_relations_counts_and_inflections(read_sources, write_file):
    write_file("dict/data.adj", LICENCE + ADJECTIVES)
    write_file("dict/verb.exc", "took_a_breath take_a_breath\n")
    write_file(
        "dict/index.sense", "able%3:00:00:: 00001740 1 70\ntake_a_breath%2:29:00:: 00001740 1 2\n"
    )
    result = read_sources(write_file("dict/data.verb", LICENCE + VERBS).parent)
    assert result.get_rows("senses", "form concept frequency") == {
        ("able", "wn:00001740-a", 70),
        ("abounding", "wn:00014358-a", None),
        ("galore", "wn:00014358-a", None),
        ("breathe", "wn:00001740-v", None),
        ("take a breath", "wn:00001740-v", 2),
    }
    assert result.get_rows("concepts", "label pos gloss") == {
        ("able", "a", "having means"),
        ("abounding", "a", "in abundance"),
        ("breathe", "v", "draw air"),
    }
    assert result.get_rows("relations", "source relation target") == {
        ("wn:00001740-a", "attribute", "wn:05200169-n"),
        ("wn:00001740-a", "antonym", "wn:00002098-a"),
        ("wn:00014358-a", "similar", "wn:00013887-a"),
    }
    assert result.get_rows("inflections", "form lemma") == {("took a breath", "take a breath")}
    assert (result.dataset.name, result.skipped) == ("wordnet-adj-verb", {})


@pytest.mark.parametrize(
    ("original", "replacement"),
    [
        ("s 02 ab", "s 03 ab"),
        ("s 02 ab", "s 01 ab"),
        ("s 02 abounding 0 galore(ip) 0 001 & 00013887 a 0000", "s 03 abounding 0 000"),
        ("001 &", "002 &"),
        ("001 &", "000 &"),
        ("& 00013887", "? 00013887"),
        (" | in abundance", ""),
    ],
)
def test_invalid_synset_reports_row(read_sources, write_file, original, replacement):
    with pytest.raises(FileError, match=r"data\.adj, row 4: this is not a synset"):
        read_sources(write_file("data.adj", LICENCE + ADJECTIVES.replace(original, replacement)))


def test_another_version_is_rejected(read_sources, write_file):
    with pytest.raises(FileError, match=r"WordNet 3\.1, which numbers"):
        read_sources(write_file("data.verb", LICENCE.replace("3.0", "3.1") + VERBS))


def test_renumbered_wordnet_that_calls_itself_3_0_is_rejected(read_sources, write_file):
    rows = "".join(VERBS.replace("00001740", f"{n:08}") for n in range(200))
    with pytest.raises(FileError, match="an altered WordNet"):
        read_sources(write_file("data.verb", LICENCE + rows))
