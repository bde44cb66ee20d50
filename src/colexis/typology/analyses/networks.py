"""The nodes and edges of a network figure of several concepts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from colexis.typology.analyses.communities import run_infomap
from colexis.typology.analyses.domains import select_domain_pairs
from colexis.typology.sampling import LanguageSample


def select_network(
    sample: LanguageSample,
    synsets: Sequence[str],
    min_families: int,
    include_chance: bool,
    seed: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return nodes (synset, label, community) and edges (source, target, families).

    Communities are numbered from 1 by descending size, and a concept in none has 0.
    """
    pairs, counts = select_domain_pairs(sample, synsets, include_chance)
    pairs = pairs.assign(families=sample.summarize(counts)["colexifying_families"].to_numpy())
    edges = pairs[pairs["families"] >= min_families].sort_values("families", ascending=False)
    linked = set(edges["source"]) | set(edges["target"])
    ids = pd.Index([synset for synset in synsets if synset in linked] or synsets)
    indices = np.column_stack([ids.get_indexer(edges[end]) for end in ("source", "target")])
    membership = pd.Series(run_infomap(len(ids), indices, edges["families"].to_numpy(), seed))
    labels = sample.lexicon.get_labels(list(ids))
    nodes = pd.DataFrame({"synset": ids, "label": [labels.get(synset, synset) for synset in ids]})
    nodes["community"] = _number_communities(membership)
    return nodes, edges[["source", "target", "families"]].reset_index(drop=True)


def select_top_concepts(pairs: pd.DataFrame, limit: int) -> dict[str, str]:
    """Return labels by synset for up to `limit` concepts, from the most widespread `pairs`."""
    labels: dict[str, str] = {}
    for row in pairs.sort_values(
        "colexifying_families", ascending=False, kind="stable"
    ).itertuples():
        extended = labels | {row.source: row.source_label, row.target: row.target_label}
        labels = extended if len(extended) <= limit else labels
    return labels


def select_group_network(
    pairs: pd.DataFrame, labels: dict[str, str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return nodes (synset, label, community) and the rows of one group's `pairs` among `labels`.

    Communities are renumbered from 1 by descending size. One with a single node has 0.
    """
    edges = pairs[pairs["source"].isin(labels) & pairs["target"].isin(labels)]
    community_by_synset = {
        synset: community
        for end in ("source", "target")
        for synset, community in zip(edges[end], edges[f"{end}_community"], strict=True)
    }
    nodes = pd.DataFrame(labels.items(), columns=["synset", "label"])
    membership = nodes["synset"].map(community_by_synset)
    return nodes.assign(community=_number_communities(membership)), edges


def _number_communities(membership: pd.Series) -> list[int]:
    sizes = membership.value_counts()
    numbers = {community: rank for rank, community in enumerate(sizes.index[sizes > 1], 1)}
    return [numbers.get(community, 0) for community in membership]
