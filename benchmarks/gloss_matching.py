"""Measure gloss matching against the Concepticon links that Lexibank's editors made.

python benchmarks/gloss_matching.py DATA/lexibank

pysem counts what published lists mean by a gloss, and most of Lexibank's lists are among them.
The held-out figures take the link being tested out of those counts, as if the list were new.
"""

import argparse
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from colexis.catalog import ConceptTable
from colexis.catalog.glosses import GlossMatcher

GLOSS_COLUMNS = {"name": "English", "spanish_gloss": "Spanish", "chinese_gloss": "Chinese"}


def read_concept_lists(directory: Path) -> Iterator[tuple[str, pd.Series, pd.Series]]:
    """Yield the language, the glosses and the Concepticon ids of each dataset's concept list."""
    for path in sorted(directory.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            file = archive.open(f"{path.stem}/cldf/parameters.csv")
            concepts = pd.read_csv(file, dtype=str, keep_default_na=False).rename(columns=str.lower)
        for column in GLOSS_COLUMNS.keys() & set(concepts):
            linked = concepts[(concepts["concepticon_id"] != "") & (concepts[column] != "")]
            yield GLOSS_COLUMNS[column], linked[column], linked["concepticon_id"]


def match_glosses(
    table: ConceptTable, glosses: list[str], withheld: dict[str, int | None]
) -> pd.DataFrame:
    """Match `glosses`, with one vote fewer for each gloss-to-concept link in `withheld`."""
    original = GlossMatcher._count_votes

    def count_votes(matcher: GlossMatcher, gloss: str, languages: Iterable[str]) -> Counter[int]:
        concept = withheld.get(gloss)
        return original(matcher, gloss, languages) - Counter([] if concept is None else [concept])

    with patch.object(GlossMatcher, "_count_votes", count_votes):
        return table.match(glosses)


def score_matching(lexibank: Path, held_out: bool) -> pd.DataFrame:
    table = ConceptTable()
    nodes = table.get_node_ids()
    by_gloss = dict(zip(table.frame["gloss"], table.frame["synset"], strict=True))
    by_node = dict(zip(table.frame["synset"], table.frame["concepticon"].tolist(), strict=True))
    rows = []
    for language, glosses, ids in read_concept_lists(lexibank):
        expected_nodes = [nodes.get(f"concepticon:{linked}", linked) for linked in ids]
        withheld = (
            dict(zip(glosses, map(by_node.get, expected_nodes), strict=True)) if held_out else {}
        )
        matches = match_glosses(table, glosses.tolist(), withheld)
        for row, expected in zip(matches.itertuples(), expected_nodes, strict=True):
            matched = nodes.get(f"concepticon:{row.concepticon}")
            suggested = matched != expected and expected in map(by_gloss.get, row.suggestions)
            exact = by_gloss.get(row.gloss.upper()) == expected
            rows.append((language, matched is not None, matched == expected, suggested, exact))
    columns = ["language", "accepted", "right", "suggested", "exact"]
    groups = pd.DataFrame(rows, columns=columns).groupby("language")
    sums, glosses = groups.sum(), groups.size()
    report = {
        "glosses": glosses,
        "precision": sums["right"] / sums["accepted"],
        "recall": sums["right"] / glosses,
        "recall with suggestions": (sums["right"] + sums["suggested"]) / glosses,
        "recall of exact matching": sums["exact"] / glosses,
    }
    return pd.DataFrame(report).round(3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("lexibank", type=Path, help="a directory of zipped Lexibank datasets")
    lexibank = parser.parse_args().lexibank
    reports = {
        "as published": score_matching(lexibank, False),
        "held out": score_matching(lexibank, True),
    }
    print(pd.concat(reports).to_string())


if __name__ == "__main__":
    main()
