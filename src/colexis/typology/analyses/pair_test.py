"""The areal test of one pair, with notes on its limitations and suggestions for sparse data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from colexis.lexicon.resolution import Concept
from colexis.lexicon.unions import split_union
from colexis.stats.permutation_kernel import INSIDE
from colexis.typology.areal_test import (
    ALPHA,
    ArealTest,
    AreaMembership,
    count_replications,
    report_by_dataset,
)
from colexis.typology.chance import MAX_Q_CHANCE, add_chance, exceeds_chance
from colexis.typology.sampling import LanguageSample, cache_per_sample

#: An area's data is sparse if fewer languages or families than these attest both concepts.
MIN_LANGUAGES, MIN_FAMILIES = 20, 5
#: A note is added if the share of unclassified languages in an area exceeds this.
_MAX_UNCLASSIFIED_SHARE = 0.1
#: A note is added if the test uses a smaller share of the area's languages than this.
_MIN_TESTED_SHARE = 0.5
_MAX_CANDIDATES = 40
_NEIGHBOURS_SQL = """
    SELECT if(source IN $ids, source, target) AS source,
           if(source IN $ids, target, source) AS target,
           if(source IN $ids, 'forward', 'backward') AS direction,
           count(DISTINCT family_index) AS families
    FROM edges JOIN members USING (language)
    WHERE (edges.source IN $ids) != (edges.target IN $ids) GROUP BY 1, 2, 3"""


def run_areal_test(
    sample: LanguageSample,
    a: Concept,
    b: Concept,
    areas: Sequence[AreaMembership],
    across_datasets: bool,
    advise: bool,
    test_type: type[ArealTest] = ArealTest,
) -> pd.DataFrame:
    """Test `a` and `b` against each of `areas`. `advise` adds related pairs to the notes."""
    # A concept paired with itself counts the varieties that attest it.
    pair_counts = sample.count_pairs([a.id, a.id, b.id], [b.id, a.id, b.id])
    areal_test = test_type(sample.hierarchy, pair_counts, areas, across_datasets)
    tests = areal_test.list_tests()
    rows = areal_test.create_report(tests[: len(areas)]).join(
        count_replications(sample.hierarchy, pair_counts, areas, tests[: len(areas)])
    )
    coverage = areal_test.count_languages(tests[len(areas) :])["languages"].reshape(2, -1).T
    attested = areal_test.language_counts.attested
    attesting = attested.indices[: attested.indptr[1]]
    unclassified = attesting[sample.hierarchy.languages["family"].isna().to_numpy()[attesting]]
    notes = []
    for row, area, counts in zip(rows.to_dict("records"), areas, coverage, strict=True):
        unclassified_count = (area.sides[unclassified] == INSIDE).sum()
        notes.append(_format_note(row, area, [(counts[0], a), (counts[1], b)], unclassified_count))
    rows["note"] = pd.Series(notes, dtype=object)
    for i in np.flatnonzero(_is_sparse(rows) & advise).tolist():
        related = find_related_pairs(sample, a, b, areas[i])
        related = related[~_is_sparse(related) & (related["q_chance"] < MAX_Q_CHANCE)]
        related = related[related["stands_in"] >= min(related["stands_in"].max(), 2)]
        names = [
            f"{row.source_label}–{row.target_label} ({row.languages})"
            for row in related.head(3).itertuples()
        ]
        if names:
            rows.loc[i, "note"] += f" Pairs with more languages: {', '.join(names)}."
    return rows


def run_areal_test_by_dataset(
    sample: LanguageSample,
    a: Concept,
    b: Concept,
    areas: Sequence[AreaMembership],
    test_type: type[ArealTest] = ArealTest,
) -> pd.DataFrame:
    """Test `a` and `b` against each of `areas`, separately in each dataset that attests them."""
    tests = np.column_stack([np.zeros(len(areas), int), np.arange(len(areas))])
    counts = sample.count_pairs([a.id], [b.id])
    rows = report_by_dataset(sample.hierarchy, counts, areas, tests, test_type)
    return rows.reset_index(drop=True)


def _is_sparse(rows: pd.DataFrame) -> pd.Series:
    return rows["languages"] < MIN_LANGUAGES


def find_related_pairs(
    sample: LanguageSample, a: Concept, b: Concept, area: AreaMembership
) -> pd.DataFrame:
    """Return colexifications of `a` or `b` that more languages of `area` attest, best first.

    `target` replaces one of the concepts, and `stands_in` families colexify it with that one.
    Only colexifications that exceed chance count. Under the affix relation, `source` keeps its
    role, so `direction` is "backward" if it is the containing word.
    """
    candidates = _find_candidates(sample, a.id, b.id)
    ends = candidates[["source", "target"]].to_numpy().T
    if "direction" in candidates:
        ends = np.where(candidates["direction"] == "backward", ends[::-1], ends)
    pair_counts = sample.count_pairs([a.id, *ends[0]], [b.id, *ends[1]])
    areal_test = ArealTest(sample.hierarchy, pair_counts, [area])
    counts = areal_test.count_languages(areal_test.list_tests())
    candidates = candidates.assign(
        languages=counts["languages"][1:], colexifying=counts["colexifying"][1:]
    )
    candidates = candidates[candidates["languages"] > counts["languages"][0]]
    return sample.add_labels(candidates.iloc[np.argsort(_is_sparse(candidates), kind="stable")])


@cache_per_sample
def _find_candidates(sample: LanguageSample, a: str, b: str) -> pd.DataFrame:
    rows = add_chance(
        sample, sample.query(_NEIGHBOURS_SQL, {"ids": [*split_union(a), *split_union(b)]})
    )
    is_nested = sample.lexicon.concepts.is_nested(rows["source"], rows["target"])
    is_related = exceeds_chance(sample, rows)
    families = rows["families"].where(is_related, 0)
    stands_in = families.groupby(rows["target"]).transform("sum") - families
    columns = ["source", "target", "families", "q_chance"]
    if sample.data_filter.relation == "affix":
        columns.append("direction")
        # Only the colexifications with the other concept show that `target` can replace it.
        stands_in += families - families.groupby([rows["source"], rows["target"]]).transform("sum")
        is_part = rows["source"].isin(split_union(a))
        is_related = is_related & (is_part == (rows["direction"] == "forward")).to_numpy()
    rows = rows[columns].assign(score=families * stands_in)
    rows.insert(3, "stands_in", stands_in)
    rows = rows[is_related & ~is_nested & (rows["families"] > 1)].sort_values(
        ["score", "families", "source", "target"], ascending=[False, False, True, True]
    )
    return rows.drop(columns="score").head(_MAX_CANDIDATES)


def _format_note(
    row: dict, area: AreaMembership, coverage: list[tuple[int, Concept]], unclassified_count: int
) -> str | None:
    notes, is_model = [], row["method"] == "phylogenetic"
    if not (area.sides == INSIDE).any():
        return "The sample has no language in this area."
    if row["languages"] < MIN_LANGUAGES:
        count, rarer_concept = min(coverage, key=lambda item: item[0])
        notes.append(
            f"Thin data: of the area's {(area.sides == INSIDE).sum()} languages, "
            f"{count} have a word for {rarer_concept.label} and {row['languages']} for both."
        )
    elif area.controls_descent and row["families"] < MIN_FAMILIES and not is_model:
        notes.append(f"Thin data: few families ({row['families']}).")
    if row["languages"] and not row["languages_outside"]:
        notes.append("No language outside the area attests both concepts.")
    elif row["languages"] and is_model and row["status"] != "ok":
        notes.append(f"Not tested: {row['status']}.")
    elif row["languages"] and not row["compared"]:
        notes.append("Not tested: no dataset has comparable languages both inside and outside.")
    elif row["languages"] and row["p_floor"] >= ALPHA:
        notes.append(f"The tested sample is too small for a p-value below {ALPHA}.")
    elif row["p_value"] < ALPHA and not row["robust"]:
        notes.append("Significance depends on how the varieties of a language are aggregated.")
    if 0 < row["tested"] < _MIN_TESTED_SHARE * row["languages"]:
        notes.append(
            f"The p-value and effect use only {row['tested']} of the {row['languages']} "
            "languages inside; the others have no comparable language outside in their dataset."
        )
    if (
        row["p_value"] < ALPHA
        and area.controls_descent
        and row["colexifying_families"] == 1
        and not is_model
    ):
        notes.append("Only one family colexifies the pair, so it may be inherited.")
    if area.controls_descent and unclassified_count > _MAX_UNCLASSIFIED_SHARE * row["languages"]:
        notes.append(
            f"{unclassified_count} languages inside are unclassified; those of one dataset count "
            "as one family."
        )
    if not area.controls_descent:
        hint = "The permutation method compares families as such."
        notes.append(hint if is_model else "Not controlled for descent.")
    return " ".join(notes) or None
