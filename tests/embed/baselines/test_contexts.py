"""The corpus search for BERT's contexts."""

import pytest

from colexis.embed.baselines.contexts import Context, find_contexts
from colexis.errors import FileError


def search_corpus(directory, text, words):
    (directory / "corpus.txt").write_text(text, encoding="utf-8")
    return find_contexts(directory / "corpus.txt", words)


def test_whole_words_and_phrases_are_found_in_any_case_once_a_sentence(tmp_path):
    contexts = search_corpus(
        tmp_path, "Firewood.\nFire, fire!\nI like ice cream.\n", ["fire", "ice cream"]
    )
    assert contexts == {
        "fire": [Context("", "Fire", ", fire!")],
        "ice cream": [Context("I like ", "ice cream", ".")],
    }


def test_han_is_split_by_character_and_vowel_signs_do_not_split_words(tmp_path):
    contexts = search_corpus(tmp_path, "这是木头。\nपानी\n", ["木头", "पान"])
    assert contexts == {"木头": [Context("这是", "木头", "。")], "पान": []}


def test_contexts_are_limited_to_ten(tmp_path):
    assert len(search_corpus(tmp_path, "a fire\n" * 30, ["fire", "wood"])["fire"]) == 10


def test_non_utf8_corpus_is_rejected(tmp_path):
    (tmp_path / "corpus.txt").write_bytes("tea\ncafé\n".encode("latin-1"))
    with pytest.raises(FileError, match="row 2: this is not UTF-8"):
        find_contexts(tmp_path / "corpus.txt", ["café"])
