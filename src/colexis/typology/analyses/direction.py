"""Which of two concepts has its word built on the other's, counted over families."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import bdtr

from colexis.stats.fdr import compute_q_values
from colexis.typology.chance import add_chance, has_power
from colexis.typology.sampling import LanguageSample

_COUNTS_SQL = """
    , languages AS (
        SELECT DISTINCT least(first, second) AS a, greatest(first, second) AS b,
               first < second AS is_forward, counts_as, family_index
        FROM matches JOIN members USING (language)
    ), families AS (
        SELECT a, b, count_if(is_forward) AS forward, count_if(NOT is_forward) AS backward
        FROM languages GROUP BY a, b, family_index)
    SELECT a AS first, b AS second,
           count_if(forward > backward)::BIGINT AS families_forward,
           count_if(forward < backward)::BIGINT AS families_backward,
           count_if(forward = backward)::BIGINT AS families_tied,
           sum(forward)::BIGINT AS languages_forward, sum(backward)::BIGINT AS languages_backward
    FROM families GROUP BY a, b HAVING families_forward + families_backward >= {min_families:d}
    ORDER BY a, b"""
# The longest part is the least likely to be an accident.
_EXAMPLES_SQL = """
    SELECT first, second, min((-source_length, target_length, forms[2], language)) AS best,
           best[3] || ' (' || best[4] || ')' AS example
    FROM matches SEMI JOIN pairs USING (first, second) SEMI JOIN members USING (language)
    GROUP BY first, second"""
_REVERSED_COLUMNS = {"first": "second", "second": "first"} | {
    f"{unit}_{old}": f"{unit}_{new}"
    for unit in ("families", "languages")
    for old, new in (("forward", "backward"), ("backward", "forward"))
}


def compare_directions(sample: LanguageSample, source: str, target: str) -> pd.DataFrame:
    """Return one row for `source` and `target`. The relation of `sample` must be "affix"."""
    counts = _count_directions(sample, [source, target], 0)
    counts = counts.reindex([0], fill_value=0).assign(first=0, second=1)
    rows = _test_directions(sample, [source, target], counts)
    totals = sample.summarize(sample.count_pairs([source], [target]))
    return rows.join(totals[["languages", "families"]])


def search_directions(sample: LanguageSample, min_families: int) -> pd.DataFrame:
    """Test each pair with a direction in `min_families` families. `source` is the likelier base."""
    concept_ids = sample.list_concepts()
    counts = _orient_forward(_count_directions(sample, concept_ids, min_families))
    rows = _test_directions(sample, concept_ids, counts)
    q_values = compute_q_values(rows["p_value"].to_numpy())
    rows.insert(list(rows).index("p_value") + 1, "q_value", q_values)
    return rows.sort_values("p_value", kind="stable", ignore_index=True)


def _count_directions(
    sample: LanguageSample, concept_ids: Sequence[str], min_families: int
) -> pd.DataFrame:
    """Count each family once per pair, for the direction that more of its languages have."""
    lexicon, sql = sample.select_partial_lexicon(concept_ids), _COUNTS_SQL
    return lexicon.query_concept_matches(
        concept_ids, sql.format(min_families=min_families), members=sample.members
    ).to_pandas()


def _orient_forward(counts: pd.DataFrame) -> pd.DataFrame:
    is_backward = counts["families_backward"] > counts["families_forward"]
    reversed_rows = counts[is_backward].rename(columns=_REVERSED_COLUMNS)
    return pd.concat([counts[~is_backward], reversed_rows]).sort_index()


def _test_directions(
    sample: LanguageSample, concept_ids: Sequence[str], counts: pd.DataFrame
) -> pd.DataFrame:
    """Add the two-sided sign test, and the chance test and an example of the major direction."""
    ids = pd.array(concept_ids, "str")

    def decode_pairs(rows: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({"source": ids.take(rows["first"]), "target": ids.take(rows["second"])})

    major = _orient_forward(counts)
    minority, majority = major[["families_backward", "families_forward"]].to_numpy(int).T
    p_sign = np.minimum(2 * bdtr(minority, minority + majority, 0.5), 1)
    chance = add_chance(sample, decode_pairs(major)).drop(columns=["source", "target"])
    pairs = major[["first", "second"]]
    examples = sample.select_partial_lexicon(concept_ids).query_concept_matches(
        concept_ids, _EXAMPLES_SQL, pairs=pairs, members=sample.members
    )
    rows = decode_pairs(counts).join(counts.drop(columns=["first", "second"]))
    # A short word is inside a long one by accident more often than the reverse, so both must hold.
    p_values = np.fmax(p_sign, chance["p_chance"]) if has_power(sample) else p_sign
    rows.insert(4, "p_value", p_values)
    rows = rows.assign(p_sign=p_sign).join(chance)
    rows["example"] = pairs.merge(examples.drop(["best"]).to_pandas(), how="left")["example"]
    return sample.add_labels(rows)
