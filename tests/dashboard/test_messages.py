"""The library's messages, reworded for a page."""

from pathlib import Path

import pytest

from colexis.dashboard import messages


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "7 pairs do not exceed chance: see `include_chance=True`.",
            "7 pairs do not exceed chance: see “Show all”.",
        ),
        (
            "The word has 2 finer senses too: see `concepts='all'`.",
            "The word has 2 finer senses too.",
        ),
        ("No pair is left. Pass `include_chance=True`.", "No pair is left. Use “Show all”."),
        ("It fails its checksum. Retry, or pass `mirror=`.", "It fails its checksum. Retry."),
        ("There is no dataset 'x'. Run `colexis info` to list them.", "There is no dataset 'x'."),
        ("`min_families=0` must be 1 or more.", "min families 0 must be 1 or more."),
        ("BERT is missing. Give --bert.", "BERT is missing."),
        ("/my data/cache/previews/1/upload/a b.csv, row 2: bad.", "a b.csv, row 2: bad."),
        (
            "It is unmatched. Give its Glottocode in review.csv.",
            "It is unmatched. Give its Glottocode in the review on the Data page.",
        ),
        ("bank is wn:09213565-n (bank), by its label.",) * 2,
    ],
)
def test_message_names_only_the_controls_of_the_page(message, expected, monkeypatch):
    monkeypatch.setattr(messages, "_hidden_directories", [Path("/my data")])
    assert messages.reword_message(message, {"include_chance": "Show all"}) == expected
