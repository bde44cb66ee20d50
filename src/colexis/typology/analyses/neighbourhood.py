"""The concepts that are colexified with given ones, compared with chance."""

from collections.abc import Callable, Collection
from functools import cache, partial

import numpy as np
import pandas as pd

from colexis.progress import log
from colexis.store.graph import GraphStore
from colexis.store.neighbours import GraphIndex, IncidentEdges, count_neighbours
from colexis.typology.chance import add_chance, sort_by_chance
from colexis.typology.comparable import add_concepticon_ids
from colexis.typology.sampling import LanguageSample, cache_per_sample

_COUNT_QUERY = """
    SELECT source, target, count(DISTINCT counts_as) AS languages,
           count(DISTINCT family_index) AS families, count(*) AS varieties
    FROM edges JOIN members USING (language)
    WHERE source IN (SELECT unnest($ids::TEXT[])) OR target IN (SELECT unnest($ids::TEXT[]))
    GROUP BY ALL"""
_COLUMNS = [
    "source",
    "source_label",
    "target",
    "target_label",
    "languages",
    "families",
    "varieties",
]


def select_senses(sample: LanguageSample, senses: list[str]) -> list[str]:
    """Return the `senses` of a word that are concepts of `sample`, or all if none is."""
    if sample.concept_ids is None:
        return senses
    selected = [sense for sense in senses if sense in sample.concept_ids] or senses
    if omitted_count := len(senses) - len(selected):
        log.info("The word has %d finer senses too: see `concepts='all'`.", omitted_count)
    return selected


def list_neighbours(
    sample: LanguageSample,
    graph: GraphStore,
    sources: Collection[str],
    min_languages: int,
    min_families: int,
) -> pd.DataFrame:
    """Return each pair of `sample` that has one of `sources`, those above chance first.

    `source` is one of `sources`. For affixes, `direction` is "forward" if the edges lead from it.
    """
    read_edges = cache(partial(graph.get_links, sources))
    rows = _count_pairs(sample, graph, sources, read_edges)
    is_default = sample.data_filter.concepts is None and sample.data_filter.relation == "full"
    if rows.empty and sources and is_default and sample.concept_ids is not None:
        sample = sample.select_scope("all")
        if len(rows := _count_pairs(sample, graph, sources, read_edges)):
            log.info("No comparable concept is a neighbour, so all concepts are listed.")
    languages, families = rows["languages"].to_numpy(), rows["families"].to_numpy()
    order = np.lexsort((-languages, -families))
    order = order[((languages >= min_languages) & (families >= min_families))[order]]
    return add_concepticon_ids(sample.lexicon, sort_by_chance(add_chance(sample, rows.take(order))))


def _count_pairs(
    sample: LanguageSample,
    graph: GraphStore,
    sources: Collection[str],
    read_edges: Callable[[], IncidentEdges],
) -> pd.DataFrame:
    """Return the counts of the pairs that have one of `sources`, sorted by source and target."""
    # The stores hold the full colexifications of all datasets together.
    if sample.data_filter.relation != "full" or sample.lexicon is not graph.lexicon:
        sample = sample.include_concepts(sources)
        rows = sample.query(_COUNT_QUERY, {"ids": list(sources)})
        rows = rows.astype({"source": "str", "target": "str"})
        ends, is_mirrored = rows[["source", "target"]], ~rows["source"].isin(sources)
        rows["source"] = ends["source"].mask(is_mirrored, ends["target"])
        rows["target"] = ends["target"].mask(is_mirrored, ends["source"])
        rows = sample.add_labels(rows)[_COLUMNS]
        if sample.data_filter.relation == "affix":
            rows["direction"] = np.where(is_mirrored, "backward", "forward")
        return rows.sort_values(
            [name for name in ("source", "target", "direction") if name in rows]
        )
    is_selected, variety_groups = _index_sample(sample, graph.names)
    edges = read_edges()
    # A pair of two sources is incident to both, and is listed once.
    is_named = np.isin(edges.target, edges.source)
    mask = np.where(is_named, edges.source < edges.target, is_selected[edges.target])
    edges = IncidentEdges(edges.source[mask], edges.target[mask], edges.language.filter(mask))
    return count_neighbours(edges, graph.names, variety_groups)


@cache_per_sample
def _index_sample(sample: LanguageSample, index: GraphIndex) -> tuple[np.ndarray, pd.DataFrame]:
    """Return the mask of the concepts of `sample` in `index`, and each variety's groups."""
    hierarchy, ids = sample.hierarchy, sample.concept_ids
    groups = {"languages": hierarchy.language_of_variety, "families": hierarchy.family_of_variety}
    is_selected = np.ones(len(index.synsets), bool) if ids is None else index.build_mask(ids)
    return is_selected, pd.DataFrame(groups, index=hierarchy.varieties["id"])
