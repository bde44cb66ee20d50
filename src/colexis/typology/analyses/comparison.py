"""Pairwise comparison of two languages or areas, on the concepts that both attest."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from colexis.catalog.iso_codes import load_historical_codes
from colexis.errors import InputError
from colexis.geography.geometry import compute_distances
from colexis.lexicon import Lexicon
from colexis.progress import log
from colexis.stats.fdr import compute_q_values
from colexis.stats.permutation_kernel import INSIDE, OUTSIDE, UNASSIGNED
from colexis.typology.areal_test import ArealTest, AreaMembership
from colexis.typology.chance import add_chance, exceeds_chance
from colexis.typology.pair_counts import PairCounts, compute_rate
from colexis.typology.sampling import LanguageSample

_ORDINALS = ("first", "second")
#: In a group with more languages than this, a pair must be colexified by at least two.
_MAX_SMALL_GROUP_SIZE = 10
_IDENTICAL_FORMS_SQL = """
    SELECT a.synset AS source, b.synset AS target, list_sort(list(DISTINCT a.form)) AS forms
    FROM words a JOIN words b USING (language, key)
    SEMI JOIN pairs ON a.synset = pairs.source AND b.synset = pairs.target GROUP BY ALL"""
# An area's list omits the contained words, which would otherwise sort before all their hosts.
_PARTIAL_FORMS_SQL = r"""
    SELECT source, target, list_sort(list_filter(list_distinct(flatten(list(forms))),
        lambda form: $show_distinct OR NOT regexp_full_match(form, '\[[^\]]*\]'))) AS forms
    FROM edges SEMI JOIN group_varieties USING (language) SEMI JOIN pairs USING (source, target)
    GROUP BY ALL"""


class ComparisonGroup(NamedTuple):
    """A language or an area, as a mask over a sample's varieties."""

    name: str
    variety_mask: np.ndarray
    is_language: bool
    is_genealogical: bool = False


def resolve_group(sample: LanguageSample, text: str) -> ComparisonGroup:
    """Return the language that `text` names, or else the area."""
    if sample.language_index.is_area_name(text):
        area = sample.language_index.parse_area(text)
        inside = area.inside[sample.hierarchy.language_rows][sample.hierarchy.language_of_variety]
        if not inside.any():
            raise InputError(f"No selected language is in {area.name}. Broaden the filters.")
        return ComparisonGroup(area.name, inside, False, area.is_genealogical)
    return resolve_language_group(sample, text)


def is_language_code(lexicon: Lexicon, variety_id: str) -> bool:
    """Return whether `variety_id` also names its whole language: `fin`, but not `fin-000`."""
    return "-" not in variety_id and bool(lexicon.languages.find(variety_id))


def resolve_language_group(sample: LanguageSample, text: str) -> ComparisonGroup:
    """Return the variety whose id is `text`, or else all varieties of the language it names."""
    varieties = sample.hierarchy.varieties
    mask = varieties["id"] == text
    if not mask.any() or is_language_code(sample.lexicon, text):
        mask = varieties["counts_as"] == sample.language_index.resolve_language(text)
    if not mask.any():
        raise InputError(f"{text!r} is reconstructed or filtered out. Broaden the filters.")
    name = sample.hierarchy.languages["name"][sample.hierarchy.language_of_variety[mask][0]]
    name = varieties["name"][mask].iloc[0] if mask.sum() == 1 else name
    return ComparisonGroup(name, mask.to_numpy(), True)


def find_nearest_languages(
    sample: LanguageSample, first: ComparisonGroup, count: int
) -> ComparisonGroup:
    """Return the `count` languages with the least distance from `first` per shared concept.

    Historical languages, such as Middle High German, are omitted unless `first` is one.
    So are artificial languages, whose coordinates are arbitrary.
    """
    hierarchy = sample.hierarchy
    if not first.is_language:
        raise InputError(f"{first.name} is an area. Name a second one to compare it with.")
    if count < 1:
        raise InputError(f"`neighbours={count}` must be 1 or more.")
    distances_km = _compute_distances_from(sample, first)
    if np.isnan(distances_km).all():
        raise InputError(f"{first.name} has no coordinates. Name a language or area to compare.")
    language_index = hierarchy.language_of_variety[first.variety_mask][0]
    shared_counts = hierarchy.languages["language"].map(_count_shared_concepts(sample, first))
    # The offset lets coverage decide among languages with the same coordinates.
    costs = (distances_km + 1) / shared_counts.to_numpy(float)
    has_historical_code = hierarchy.varieties["iso"].isin(load_historical_codes())
    is_historical = has_historical_code.groupby(hierarchy.language_of_variety).all().to_numpy()
    is_eligible = np.isfinite(costs) & (~is_historical | is_historical[language_index])
    is_eligible &= (hierarchy.languages["family"] != "Artificial Language").to_numpy()
    is_eligible[language_index] = False
    candidates = np.flatnonzero(is_eligible)
    nearest = candidates[np.argsort(costs[candidates], kind="stable")[:count]]
    return ComparisonGroup("its neighbours", np.isin(hierarchy.language_of_variety, nearest), False)


def compare_groups(
    sample: LanguageSample, first: ComparisonGroup, second: ComparisonGroup, limit: int | None
) -> pd.DataFrame:
    """Return up to `limit` pairs that `first` and `second` both attest and either colexifies."""
    full_sample, (sample, groups) = sample, _restrict_to_groups(sample, first, second)
    pairs = pd.concat([_find_group_pairs(sample, group) for group in groups]).drop_duplicates()
    pair_counts = sample.count_pairs(pairs["source"], pairs["target"])
    rows = pairs.reset_index(drop=True)
    for ordinal, group in zip(_ORDINALS, groups, strict=True):
        counts = sample.summarize(pair_counts, group.variety_mask)
        rows[f"colexifying_{ordinal}"] = counts["colexifying"]
        rows[f"languages_{ordinal}"] = counts["languages"]
        rows[f"rate_{ordinal}"] = compute_rate(counts["colexifying"], counts["languages"])
    rows = rows.dropna(subset=["rate_first", "rate_second"])
    category = (rows["colexifying_first"] > 0) + 2 * (rows["colexifying_second"] > 0)
    rows.insert(2, "colexified_by", np.array(["neither", "first", "second", "both"])[category])
    rows["world_families"] = _count_colexifying_families(full_sample, rows)
    if first.is_language or second.is_language:
        rows["order"] = np.array([3, 1, 2, 0])[category] - rows["rate_second"] / 2
    else:
        pair_counts = pair_counts[rows.index.to_numpy()]
        rows["p_value"] = _compute_two_sided_p_values(sample, pair_counts, *groups)
        rows["q_value"] = compute_q_values(rows["p_value"].to_numpy())
        rows["order"] = rows["p_value"]
    log.info(
        "Of the pairs that both have words for, %d are colexified by the first only, %d by the "
        "second only, and %d by both.",
        *np.bincount(category, minlength=4)[1:],
    )
    rows = rows.sort_values(
        ["order", "world_families", "source", "target"], ascending=[True, False, True, True]
    )
    rows = add_chance(full_sample, rows.drop(columns="order"))
    is_doubtful = ~exceeds_chance(full_sample, rows) | sample.is_questionnaire_artefact(rows)
    rows = rows.iloc[np.argsort(is_doubtful, kind="stable")[:limit]]
    for ordinal, group in zip(_ORDINALS, groups, strict=True):
        rows[f"forms_{ordinal}"] = get_pair_forms(sample, rows, group)
    return sample.add_labels(rows)


def summarize_similarity(
    sample: LanguageSample, first: ComparisonGroup, second: ComparisonGroup
) -> pd.DataFrame:
    """Return, for each language of `second`, the colexifications that it shares with `first`."""
    if not first.is_language:
        raise InputError(f"`summary=True` needs a language first, and {first.name} is an area.")
    sample, (first, second) = _restrict_to_groups(sample, first, second)
    hierarchy, pairs = sample.hierarchy, sample.find_pairs(1)
    pair_counts = sample.count_pairs(pairs["source"], pairs["target"])
    totals = sample.summarize(pair_counts, first.variety_mask)
    members = np.unique(hierarchy.language_of_variety[second.variety_mask])
    member_index = np.searchsorted(members, hierarchy.language_of_variety)
    others = pair_counts.sum_selection(np.flatnonzero(second.variety_mask), member_index).binarize()
    colexified, attested = totals[["colexifying", "languages"]].to_numpy(float).T
    both = colexified @ others.colexified
    exclusive = colexified @ others.attested - both, attested @ others.colexified - both
    rows = hierarchy.languages[["language", "name", "family"]].iloc[members]
    rows = rows.assign(
        km=pd.array(_compute_distances_from(sample, first)[members].round(), "Int64"),
        concepts=rows["language"].map(_count_shared_concepts(sample, first)).fillna(0).astype(int),
        both=both.astype(int),
        first_only=exclusive[0].astype(int),
        second_only=exclusive[1].astype(int),
        jaccard=compute_rate(both, both + sum(exclusive)),
    )
    return rows.sort_values(["km", "language"], ignore_index=True)


def get_pair_forms(
    sample: LanguageSample, pairs: pd.DataFrame, group: ComparisonGroup
) -> list[list[str]]:
    """Return the shared forms of `pairs` in `group`, or `a ≠ b` where a language's forms differ."""
    is_full = sample.data_filter.relation == "full"
    shared_sql = _IDENTICAL_FORMS_SQL if is_full else _PARTIAL_FORMS_SQL
    rows = sample.query(
        f"""WITH words AS (
            SELECT synset, language, key, min(form) AS form
            FROM senses SEMI JOIN group_varieties USING (language)
            WHERE synset IN (SELECT source FROM pairs UNION SELECT target FROM pairs) GROUP BY ALL
        ), shared AS (
            {shared_sql}
        ), form_lists AS (
            SELECT synset, string_agg(DISTINCT form, '/' ORDER BY form) AS forms
            FROM words WHERE $show_distinct GROUP BY synset
        )
        SELECT coalesce(
            shared.forms, list_filter([a.forms || ' ≠ ' || b.forms], lambda x: x NOT NULL))
        FROM pairs LEFT JOIN shared USING (source, target)
        LEFT JOIN form_lists a ON a.synset = source LEFT JOIN form_lists b ON b.synset = target
        ORDER BY row_index""",
        {"show_distinct": group.is_language},
        pairs=_add_row_index(pairs),
        group_varieties=sample.hierarchy.varieties["id"][group.variety_mask].to_frame("language"),
    )
    return [list(cell) for cell in rows.iloc[:, 0]]


def _restrict_to_groups(
    sample: LanguageSample, first: ComparisonGroup, second: ComparisonGroup
) -> tuple[LanguageSample, list[ComparisonGroup]]:
    """Return the subsample of both groups, and the groups. The smaller keeps their overlap."""
    groups = [first, second]
    larger = int(second.variety_mask.sum() >= first.variety_mask.sum())
    remainder = groups[larger].variety_mask & ~groups[1 - larger].variety_mask
    if not remainder.any() or not second.variety_mask.any():
        raise InputError(f"There is nothing to compare {first.name} with: name another group.")
    groups[larger] = groups[larger]._replace(variety_mask=remainder)
    union = first.variety_mask | second.variety_mask
    groups = [group._replace(variety_mask=group.variety_mask[union]) for group in groups]
    return sample.select_varieties(union), groups


def _find_group_pairs(sample: LanguageSample, group: ComparisonGroup) -> pd.DataFrame:
    subsample = sample.select_varieties(group.variety_mask)
    return subsample.query(
        """SELECT source, target FROM edges JOIN members USING (language)
        GROUP BY ALL HAVING count(DISTINCT counts_as) >= $min_languages""",
        {"min_languages": 1 if len(subsample.hierarchy.languages) <= _MAX_SMALL_GROUP_SIZE else 2},
    )


def _count_shared_concepts(sample: LanguageSample, group: ComparisonGroup) -> pd.Series:
    """Count, for each language, the concepts of `group` that it attests."""
    return sample.query(
        """WITH sample_senses AS NOT MATERIALIZED (FROM attestations JOIN members USING (language))
        SELECT counts_as, count(DISTINCT synset) AS concepts FROM sample_senses
        WHERE synset IN (
            SELECT synset FROM sample_senses WHERE list_contains($varieties::BIGINT[], variety))
        AND ($is_unrestricted OR synset IN (FROM concept_ids))
        GROUP BY counts_as""",
        {
            "varieties": np.flatnonzero(group.variety_mask).tolist(),
            "is_unrestricted": sample.concept_ids is None,
        },
        concept_ids=pd.DataFrame({"id": pd.array(list(sample.concept_ids or ()), "string")}),
    ).set_index("counts_as")["concepts"]


def _count_colexifying_families(sample: LanguageSample, pairs: pd.DataFrame) -> np.ndarray:
    return sample.query(
        """SELECT count(DISTINCT family_index) AS families
        FROM edges JOIN members USING (language) JOIN pairs USING (source, target)
        GROUP BY row_index ORDER BY row_index""",
        pairs=_add_row_index(pairs),
    )["families"].to_numpy()


def _add_row_index(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs[["source", "target"]].astype("str").assign(row_index=np.arange(len(pairs)))


def _compute_two_sided_p_values(
    sample: LanguageSample, pair_counts: PairCounts, first: ComparisonGroup, second: ComparisonGroup
) -> np.ndarray:
    sides = np.full(len(sample.hierarchy.languages), UNASSIGNED)
    for group, value in ((first, INSIDE), (second, OUTSIDE)):
        sides[sample.hierarchy.language_of_variety[group.variety_mask]] = value
    controls_descent = not (first.is_genealogical or second.is_genealogical)
    areas = [
        AreaMembership(first.name, sides, controls_descent),
        AreaMembership(second.name, 1 - sides, controls_descent),
    ]
    areal_test = ArealTest(sample.hierarchy, pair_counts, areas)
    tails = areal_test.compute_statistics(areal_test.list_tests())["p_value"].reshape(-1, 2)
    return np.minimum(2 * tails.min(axis=1), 1)


def _compute_distances_from(sample: LanguageSample, first: ComparisonGroup) -> np.ndarray:
    points = sample.hierarchy.languages[["latitude", "longitude"]].to_numpy(float)
    origin = points[sample.hierarchy.language_of_variety[first.variety_mask][0]]
    return compute_distances(points, origin)[0]
