"""The network among one concept's neighbours: their communities and strongest edges."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from colexis.typology.analyses.communities import run_infomap
from colexis.typology.chance import cover_concepts, exceeds_chance
from colexis.typology.sampling import LanguageSample, cache_per_sample

#: The number of edges to other neighbours that each neighbour keeps, to limit overplotting.
EDGES_PER_NEIGHBOUR = 2
_LINK_QUERY = """
    SELECT source, target, count(DISTINCT counts_as) AS languages,
           count(DISTINCT family_index) AS families
    FROM edges JOIN members USING (language) WHERE {}
    GROUP BY ALL ORDER BY families DESC, languages DESC, source, target"""


class EgoNetwork(NamedTuple):
    """Neighbours (synset, label, languages, families, community), and the links between them."""

    nodes: pd.DataFrame
    edges: pd.DataFrame


def build_ego_network(
    sample: LanguageSample,
    neighbours: pd.DataFrame,
    min_languages: int,
    min_families: int,
    include_chance: bool,
) -> EgoNetwork:
    """Return the network among the `neighbours` rows, by default of the pairs above chance.

    Communities are Infomap's on the retained edges, weighted by families. They are numbered from
    1 in row order, and a neighbour without a community has 0.
    """
    if not include_chance:
        neighbours = neighbours[exceeds_chance(sample, neighbours)]
    neighbours = neighbours.drop_duplicates("target")
    ids = pd.Index(neighbours["target"])
    edges = _list_links(cover_concepts(sample, ids), ids)
    edges = edges[(edges["languages"] >= min_languages) & (edges["families"] >= min_families)]
    if not include_chance:
        edges = edges[exceeds_chance(sample, edges)]
    endpoints = ids.get_indexer(edges[["source", "target"]].to_numpy().ravel())
    rank = pd.Series(endpoints).groupby(endpoints).cumcount().to_numpy().reshape(-1, 2)
    is_retained = (rank < EDGES_PER_NEIGHBOUR).any(axis=1)
    edges, endpoints = edges[is_retained], endpoints.reshape(-1, 2)[is_retained]

    weights = edges["families"].to_numpy(float)
    membership = run_infomap(len(ids), endpoints, weights, trials=3).astype(int)
    has_community = np.bincount(membership)[membership] > 1
    community = np.zeros(len(ids), int)
    community[has_community] = pd.factorize(membership[has_community])[0] + 1

    nodes = neighbours[["target", "target_label", "languages", "families"]]
    nodes = nodes.rename(columns={"target": "synset", "target_label": "label"})
    return EgoNetwork(
        nodes.assign(community=community).reset_index(drop=True), edges.reset_index(drop=True)
    )


def _list_links(sample: LanguageSample, ids: pd.Index) -> pd.DataFrame:
    """Return the pairs of `sample` among `ids` with their counts, the most widespread first."""
    if sample.concept_ids is None:
        condition = "source IN (FROM ids) AND target IN (FROM ids)"
        return sample.query(_LINK_QUERY.format(condition), ids=ids.astype("string").to_frame())
    # The comparable pairs are few enough to count once, which saves a scan for each network.
    links = _count_all_links(sample)
    links = links[links["source"].isin(ids) & links["target"].isin(ids)]
    return links.astype({"source": "str", "target": "str"})


@cache_per_sample
def _count_all_links(sample: LanguageSample) -> pd.DataFrame:
    links = sample.query(_LINK_QUERY.format("true"))
    return links.astype({"source": "category", "target": "category"})


def select_drawn_neighbours(
    sample: LanguageSample, neighbours: pd.DataFrame, limit: int, include_chance: bool
) -> pd.DataFrame:
    """Return the rows of the first `limit` concepts in `neighbours`, by default above chance."""
    if not include_chance:
        neighbours = neighbours[exceeds_chance(sample, neighbours)]
    return neighbours[neighbours["target"].isin(neighbours["target"].unique()[:limit])]


def add_centre(
    network: EgoNetwork, neighbours: pd.DataFrame, synset: str, label: str
) -> EgoNetwork:
    """Prepend the node `synset` to the `network` of its `neighbours`, and append its edges.

    The edge of an affix leads from the contained word's concept.
    """
    edges = neighbours[["source", "target", "languages", "families"]].assign(source=synset)
    if "direction" in neighbours:
        is_backward = neighbours["direction"] == "backward"
        edges = edges.assign(
            source=edges["source"].mask(is_backward, edges["target"]),
            target=edges["target"].mask(is_backward, synset),
        )
    centre = {"synset": synset, "label": label, "languages": 0, "families": 0, "community": 0}
    return EgoNetwork(
        pd.concat([pd.DataFrame([centre]), network.nodes], ignore_index=True),
        pd.concat([network.edges, edges], ignore_index=True),
    )
