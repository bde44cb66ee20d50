"""Analyses of one language: its colexifications, those its area predicts, and what to elicit."""

import numpy as np
import pandas as pd

from colexis.errors import InputError
from colexis.typology.analyses.comparison import ComparisonGroup, get_pair_forms, resolve_group
from colexis.typology.analyses.states import COLEXIFIES, DISTINGUISHES, NO_DATA
from colexis.typology.chance import exceeds_chance
from colexis.typology.sampling import LanguageSample, cache_per_sample

_COLUMNS = ["id", "name", "counts_as", "family", "macroarea", "latitude", "longitude", "datasets"]
_MAX_LISTED_PAIRS = 3
# The rates that centre the model's prior are shrunk towards zero
# by this many non-colexifying pseudo-observations.
_PSEUDO_COUNT = 5
_STATES = [DISTINGUISHES, COLEXIFIES, NO_DATA]
# A transcription's `value` may be its spelling, and a source may number homonyms: "kari (2)".
_SPELLINGS_SQL = r"""
    SELECT synset, list(DISTINCT regexp_replace(spelling, ' ?\(\d+\)$', '')) AS spellings
    FROM (SELECT synset, unnest([form, coalesce(value, form)]) AS spelling
          FROM senses SEMI JOIN members USING (language))
    GROUP BY synset"""


def describe_varieties(sample: LanguageSample, group: ComparisonGroup) -> pd.DataFrame:
    """Return the metadata and size of each variety in `group`."""
    subsample = sample.select_varieties(group.variety_mask)
    rows = subsample.hierarchy.varieties[[*_COLUMNS, "concepts", "richness", "flag"]]
    edges = subsample.query("SELECT variety FROM edges JOIN members USING (language)")["variety"]
    rows.insert(len(_COLUMNS) + 1, "colexifications", np.bincount(edges, minlength=len(rows)))
    return rows.rename(columns={"id": "variety", "counts_as": "language"})


def list_colexifications(
    sample: LanguageSample, group: ComparisonGroup, limit: int | None
) -> pd.DataFrame:
    """Return up to `limit` colexifications of `group`, by descending family count."""
    pairs = sample.query(
        """WITH sample_edges AS (SELECT * FROM edges JOIN members USING (language))
        SELECT source, target FROM sample_edges
        SEMI JOIN (FROM sample_edges WHERE list_contains($varieties::BIGINT[], variety))
        USING (source, target)
        GROUP BY ALL ORDER BY count(DISTINCT family_index) DESC, source, target LIMIT $limit""",
        {"varieties": np.flatnonzero(group.variety_mask).tolist(), "limit": limit},
    )
    counts = sample.summarize(sample.count_pairs(pairs["source"], pairs["target"]))
    return sample.add_labels(pairs.assign(forms=get_pair_forms(sample, pairs, group)).join(counts))


def list_expected_pairs(
    sample: LanguageSample, group: ComparisonGroup, area: str | None, min_rate: float
) -> pd.DataFrame:
    """Return the state in `group` of each pair that `area` predicts with at least `min_rate`.

    The pairs that it distinguishes come first. Those with `same_spelling` are the last of these.
    """
    if not 0 <= min_rate <= 1:
        raise InputError(f"`min_rate={min_rate}` must be between 0 and 1.")
    rows = _predict_pairs(sample, group, area)
    rows = rows[rows["expected"] >= min_rate].reset_index(drop=True)
    rows.insert(3, "forms", pd.Series(get_pair_forms(sample, rows, group), dtype=object))
    spellings = sample.select_varieties(group.variety_mask).query(_SPELLINGS_SQL)
    spellings = spellings.set_index("synset")["spellings"].map(set).to_dict()
    rows["same_spelling"] = [
        not spellings.get(source, set()).isdisjoint(spellings.get(target, ()))
        for source, target in zip(rows["source"], rows["target"], strict=True)
    ]
    is_doubtful = rows["same_spelling"] & (rows["state"] == DISTINGUISHES)
    return sample.add_labels(rows.iloc[np.lexsort((is_doubtful, rows["state"].map(_STATES.index)))])


def rank_concepts_to_elicit(
    sample: LanguageSample, group: ComparisonGroup, area: str | None
) -> pd.DataFrame:
    """Rank the concepts that `group` lacks by their expected colexifications in `area`."""
    pairs = sample.add_labels(_predict_pairs(sample, group, area))
    attested = sample.select_varieties(group.variety_mask).query(
        "SELECT DISTINCT synset FROM senses SEMI JOIN members USING (language)"
    )["synset"]
    candidates = pd.concat(
        pairs[~pairs[missing].isin(attested) & pairs[present].isin(attested)].rename(
            columns={missing: "synset", f"{missing}_label": "label", f"{present}_label": "other"}
        )
        for missing, present in (("source", "target"), ("target", "source"))
    ).sort_values("expected", ascending=False, kind="stable")
    rows = candidates.groupby(["synset", "label"], as_index=False).agg(
        expected=("expected", "sum"),
        pairs=("other", "size"),
        compare_with=("other", lambda labels: list(labels[:_MAX_LISTED_PAIRS])),
    )
    return rows.sort_values(["expected", "synset"], ascending=[False, True], ignore_index=True)


def _predict_pairs(
    sample: LanguageSample, group: ComparisonGroup, area: str | None
) -> pd.DataFrame:
    """Return the pairs that the area's other languages colexify, the most `expected` first."""
    hierarchy = sample.hierarchy
    language = hierarchy.language_of_variety[group.variety_mask][0]
    macroarea = hierarchy.languages["macroarea"][language]
    region = resolve_group(sample, area or ("world" if pd.isna(macroarea) else macroarea))
    other_varieties = region.variety_mask & (hierarchy.language_of_variety != language)
    if not other_varieties.any():
        raise InputError(f"{region.name} has no other selected language. Use a larger area.")
    return _estimate_probabilities(sample, group.variety_mask, other_varieties)


@cache_per_sample
def _estimate_probabilities(
    sample: LanguageSample, group_mask: np.ndarray, variety_mask: np.ndarray
) -> pd.DataFrame:
    from colexis.typology.analyses.prediction import predict_pairs

    subsample = sample.select_varieties(variety_mask)
    is_one_family = subsample.hierarchy.family_of_language.max() == 0
    pairs = subsample.find_candidate_pairs(1 if is_one_family else 2)
    pairs = pairs[exceeds_chance(sample, pairs)].reset_index(drop=True)
    counts = sample.count_pairs(pairs["source"], pairs["target"])
    rows = pairs.join(sample.summarize(counts, variety_mask))
    successes, trials = rows["family_rate"] * rows["families"], rows["families"]
    if is_one_family:
        successes, trials = rows["colexifying"], rows["languages"]
    rates = (successes / (trials + _PSEUDO_COUNT)).to_numpy()
    language = int(sample.hierarchy.language_of_variety[group_mask][0])
    rows["expected"] = predict_pairs(sample, language, variety_mask, counts, rates)
    conditions = [matrix @ group_mask > 0 for matrix in (counts.colexified, counts.attested)]
    rows.insert(2, "state", np.select(conditions, [COLEXIFIES, DISTINGUISHES], NO_DATA))
    return rows.sort_values("expected", ascending=False, kind="stable")
