"""Explanation of a similarity score by sense pairs and the graph paths between them."""

from itertools import pairwise

import numpy as np
import pandas as pd

from colexis.embed.affixes import find_affix_evidence
from colexis.embed.models.base import Model
from colexis.lexicon import Lexicon

type Pair = tuple[str, str]
type Step = tuple[str, str, str]

COLUMNS = [
    *("rank", "contribution", "source", "source_label", "target", "target_label", "link"),
    *("languages", "families", "attested_by", "similarity"),
]
_PARTIAL_LINK = "partial colexification"

#: `strength` is between 0 and 1. A relation has the weight of one word with two senses.
_LINKS_SQL = """
    WITH colexified AS (
        SELECT source, target, sum(weight) AS weight FROM edges WHERE {condition} GROUP BY ALL
    ), related AS (
        SELECT source, target, min(relation) AS link FROM relations
        WHERE $relations AND {condition} GROUP BY ALL
    ), symmetric_edges AS (
        FROM colexified UNION ALL SELECT target, source, weight FROM colexified
    )
    SELECT source, target,
           if(weight IS NULL OR link = 'antonym', link, 'colexification') AS link,
           1 - 1 / (1 + coalesce(weight, 0) + (link IS NOT NULL)::INT) AS strength
    FROM symmetric_edges FULL JOIN related USING (source, target) ORDER BY source, target"""
_INCIDENT_CONDITION = "(source IN (FROM nodes) OR target IN (FROM nodes))"
_INDUCED_CONDITION = "(source IN (FROM nodes) AND target IN (FROM nodes))"


def explain_similarity(
    model: Model, words: tuple[str, str], languages: tuple[str, str], limit: int
) -> pd.DataFrame:
    """Return one row per path step for the `limit` sense pairs that contribute most."""
    synsets1, terms1 = model.decompose_vector(words[0], languages[0])
    synsets2, terms2 = model.decompose_vector(words[1], languages[1])
    contributions = (terms1 @ terms2.T).astype(float).round(6)
    order = np.argsort(-contributions, axis=None, kind="stable")
    best = np.unravel_index(order[:limit], contributions.shape)
    pairs = [(synsets1[a], synsets2[b]) for a, b in zip(*best, strict=True)]
    candidates = pd.DataFrame(pairs * model.uses_feature("partial"), columns=["source", "target"])
    affixed = find_affix_evidence(model.lexicon, candidates.astype("str"))
    paths = _find_paths(model, pairs, set(zip(affixed["source"], affixed["target"], strict=True)))
    ranked = enumerate(zip(contributions[best], paths, strict=True), 1)
    rows = [(rank, contribution, *step) for rank, (contribution, path) in ranked for step in path]
    steps = pd.DataFrame(rows, columns=["rank", "contribution", "source", "target", "link"])
    labels = model.lexicon.get_labels({*steps["source"], *steps["target"]})
    steps = steps.merge(_count_evidence(model.lexicon, steps, affixed), how="left")
    return steps.assign(
        source_label=steps["source"].map(labels),
        target_label=steps["target"].map(labels),
        languages=steps["languages"].fillna(0).astype(int),
        families=steps["families"].fillna(0).astype(int),
        attested_by=[list(names) if np.ndim(names) else [] for names in steps["attested_by"]],
        similarity=model.score([words], *languages)["similarity"].iloc[0],
    )[COLUMNS]


def _find_paths(model: Model, pairs: list[Pair], affixed: set[Pair]) -> list[list[Step]]:
    """Return the strongest shortest path, of at most three steps, for each of `pairs`."""

    def query_links(condition: str, nodes: set[str]) -> pd.DataFrame:
        return model.lexicon.sql(
            _LINKS_SQL.format(condition=condition),
            {"relations": model.uses_feature("relations")},
            nodes=pd.DataFrame({"id": sorted(nodes)}),
        )

    incident = query_links(_INCIDENT_CONDITION, {synset for pair in pairs for synset in pair})
    paths = {pair: _find_shortest_path(incident, *pair, max_steps=2) for pair in pairs}
    paths |= {pair: [(*pair, _PARTIAL_LINK)] for pair in affixed if len(paths[pair]) != 1}
    if unconnected := [pair for pair, path in paths.items() if not path]:
        nodes = {synset for pair in unconnected for synset in pair}
        nodes.update(incident["target"][incident["source"].isin(nodes)])
        induced = query_links(_INDUCED_CONDITION, nodes)
        for pair in unconnected:
            paths[pair] = _find_shortest_path(induced, *pair, max_steps=3) or [(*pair, "no path")]
    return [paths[pair] for pair in pairs]


def _find_shortest_path(links: pd.DataFrame, start: str, end: str, max_steps: int) -> list[Step]:
    if start == end:
        return [(start, end, "same sense")]
    frontier = {start: (1.0, [start])}
    for _ in range(max_steps):
        next_frontier: dict[str, tuple[float, list[str]]] = {}
        outgoing = links[links["source"].isin(frontier)]
        for source, target, strength in outgoing[["source", "target", "strength"]].to_numpy():
            path_strength, path = frontier[source]
            if target not in next_frontier or path_strength * strength > next_frontier[target][0]:
                next_frontier[target] = path_strength * strength, [*path, target]
        if end in next_frontier:
            path = next_frontier[end][1]
            link_types = links[links["source"].isin(path)].set_index(["source", "target"])["link"]
            return [(*step, link_types[step]) for step in pairwise(path)]
        frontier = next_frontier
    return []


def _count_evidence(lexicon: Lexicon, steps: pd.DataFrame, affixed: pd.DataFrame) -> pd.DataFrame:
    """Count the languages and families that attest each of `steps`, and list five examples."""
    return lexicon.sql(
        f"""WITH evidence AS (
            SELECT steps.source, steps.target, language, array_to_string(forms, ', ') AS forms
            FROM steps JOIN edges ON edges.source = least(steps.source, steps.target)
                                 AND edges.target = greatest(steps.source, steps.target)
            UNION ALL
            SELECT source, target, language, forms FROM affixed JOIN steps USING (source, target)
            WHERE link = '{_PARTIAL_LINK}'
        ), attested AS (
            SELECT source, target, counts_as, family, language, senses AS size,
                   name || ': ' || forms AS example,
                   row_number() OVER (PARTITION BY source, target, family
                                      ORDER BY size DESC, language) AS family_rank
            FROM evidence JOIN (SELECT * EXCLUDE (source) FROM varieties) ON id = language
        )
        SELECT source, target, count(DISTINCT counts_as) AS languages,
               count(DISTINCT family) AS families,
               list(example ORDER BY family_rank, size DESC, language)[:5] AS attested_by
        FROM attested GROUP BY source, target""",
        steps=steps[["source", "target", "link"]].drop_duplicates(),
        affixed=affixed,
    )
