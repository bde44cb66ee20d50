"""Reader for a user's mapping from BabelNet synsets to WordNet 3.0 synsets."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from colexis.catalog.synset_ids import BABELNET_ID, WORDNET_ID, parse_wordnet_id
from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.source import Source, build_table, derive_dataset_name
from colexis.lexicon.dataset import Dataset

_WORDNET_ID = rf"(?<![\w:]){WORDNET_ID}\b"
_MAPPING_LINE = rf'[\s"]*({BABELNET_ID}[\s,;~"]+{_WORDNET_ID}|{_WORDNET_ID}[\s,;~"]+{BABELNET_ID})'


def detect_format(source: Source) -> FormatMatch | None:
    """Match a file whose rows start with a BabelNet and a WordNet synset ID, in either order."""
    return FormatMatch() if source.matches_most_lines(_MAPPING_LINE) else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    return map(_build_dataset, sources)


def _build_dataset(source: Source) -> Dataset:
    pairs: set[tuple[str, str]] = set()
    for row, line in enumerate(source.read_lines().to_pylist(), 1):
        if re.match(_MAPPING_LINE, line):
            synsets = filter(None, map(parse_wordnet_id, re.findall(_WORDNET_ID, line)))
            pairs.update(product(re.findall(BABELNET_ID, line), synsets))
        elif line.strip(' \t,;"')[:1] not in ("", "#") and (pairs or re.search("bn:[0-9]", line)):
            expected = "a BabelNet and a WordNet 3.0 synset (bn:00015267n, wn:02084071n)"
            raise source.create_parse_error(expected, line, row)
    # Two concepts on one node would invent or hide colexifications, so the lowest ids win.
    selected, used_ids = [], set[str]()
    for pair in sorted(pairs):
        if used_ids.isdisjoint(pair):
            selected.append(pair)
            used_ids.update(pair)
    return Dataset(
        name=derive_dataset_name("mapping", source.path.with_suffix("")),
        kind="reference",
        tables={"mapping": build_table("mapping", selected, "concept synset")},
        title="BabelNet–WordNet mapping",
        origin=str(source.display_path),
        dropped=dict(+Counter({"second mapping of a synset": len(pairs) - len(selected)})),
    )
