"""The cases, through the methods that the commands call."""

from pathlib import Path

import pandas as pd

from colexis import Project

CASES = Path(__file__).parent / "cases"
ARM_HAND, FIREWOOD_TREE = "Site One: ARM=HAND", "Site One: FIREWOOD=TREE"
EXPECTED_EDGES = {
    "annotation-column.csv": ["Village North: ARM=HAND"],
    "bracket-comment.csv": [ARM_HAND, "Site Two: ARM=HAND", FIREWOOD_TREE],
    "case-folding.csv": [ARM_HAND],
    "clicks.csv": [],
    "comment-as-word.csv": [ARM_HAND],
    "commented-row.tsv": [ARM_HAND],
    "continuation-row.xlsx": [ARM_HAND],
    "corner-label.tsv": ["S1: ARM=HAND", "S2: RAIN (PRECIPITATION)=SKY"],
    "delimited-form.csv": [ARM_HAND],
    "ditto-mark.tsv": [ARM_HAND, FIREWOOD_TREE],
    "empty-form-fallback.tsv": [ARM_HAND, "Site Two: FIREWOOD=TREE"],
    "gender.csv": [],
    "gloss-list.csv": [ARM_HAND, FIREWOOD_TREE],
    "heading.tsv": [ARM_HAND],
    "homograph-gloss.csv": [
        "Site One: FLY (MOVE THROUGH AIR)=WING",
        "Site One: FLY (INSECT)=MOSQUITO",
        "Site One: BARKING=DOG",
    ],
    "id-as-concept.tsv": ["Hill Lomi: ARM=HAND"],
    "iso-and-dialect.csv": [],
    "language-code.csv": [ARM_HAND],
    "language-name.csv": ["Hausa: ARM=HAND", "Mandara: ARM=HAND"],
    "long-preamble.tsv": ["Site 1: FIREWOOD=TREE"],
    "merged-forms.xlsx": ["A: ARM=HAND", "A: TREE=WOOD"],
    "missing-mark.csv": [ARM_HAND],
    "na.csv": [],
    "partial-tokens.tsv": [ARM_HAND],
    "second-gloss-column.csv": ["Rio Alto: MONTH=MOON"],
    "second-sheet.xlsx": [ARM_HAND, "Site Two: DRINK=EAT"],
    "sheet-per-language.xlsx": [ARM_HAND],
    "source-spelling.tsv": [ARM_HAND],
    "spanish-headings.csv": ["Aldea: ARM=HAND"],
    "split-fragment.tsv": ["Hill Lomi: ARM=HAND"],
    "stacked-blocks.csv": [FIREWOOD_TREE, "Site Two: MOON=SKIN"],
    "tsv-quote.tsv": [ARM_HAND, FIREWOOD_TREE],
    "txt-suffix.txt": [ARM_HAND],
    "unlabelled-wide.tsv": [ARM_HAND],
    "wide-notes.csv": [],
}


def test_wordlist_cases_give_their_edges_in_one_project(tmp_path):
    project = Project(tmp_path / "project")
    project.ingest(*(CASES / name for name in EXPECTED_EDGES))
    project.export("edges", tmp_path / "edges.csv")
    edges = pd.read_csv(tmp_path / "edges.csv")
    actual = sorted(
        f"{row.language}: {'='.join(sorted([row.source_label.upper(), row.target_label.upper()]))}"
        for row in edges.itertuples()
    )
    expected = [f"{Path(name).stem}-{edge}" for name, x in EXPECTED_EDGES.items() for edge in x]
    assert actual == sorted(expected)


def test_pair_cases_are_scored_and_evaluated(starter):
    for name, language2, expected in [
        ("pairs-category.csv", None, [["tree", "wood"], ["hand", "arm"]]),
        ("pairs-language-header.csv", "fin", [["tree", "puu"], ["hand", "käsi"]]),
    ]:
        scores = starter.score(CASES / name, "eng", language2).dropna(subset="similarity")
        assert scores[["word1", "word2"]].to_numpy().tolist() == expected
    [result] = starter.evaluate(CASES / "pos-suffix.txt", language="eng").itertuples()
    assert (result.pairs_scored, result.pairs_total) == (6, 6)


def test_vectors_with_a_space_in_a_key_are_aligned(starter_copy, tmp_path):
    words = ["puu", "käsi", "vesi", "kivi", "kuu", "koira", "lintu", "tuli", "aurinko", "nenä"]
    lines = (CASES / "vector-plain.vec").read_text().splitlines()[1:]
    rows = [f"{word} {line.split(' ', 1)[1]}\n" for word, line in zip(words, lines, strict=False)]
    (tmp_path / "fi.vec").write_text("10 4\n" + "".join(rows), encoding="utf-8")
    vectors = {"eng": CASES / "vector-key.vec", "fin": tmp_path / "fi.vec"}
    starter_copy.align(vectors, output=tmp_path / "mapped")
    headers = {
        path.read_text("utf-8").split("\n")[0] for path in (tmp_path / "mapped").glob("*.vec")
    }
    assert headers == {"21 4", "10 4"}
