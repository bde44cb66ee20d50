"""Descriptions and comparisons of languages."""

import pandas as pd

from colexis.progress import log
from colexis.typology.analyses import comparison, profile
from colexis.typology.analyses.comparison import resolve_group, resolve_language_group
from colexis.typology.sampling import LanguageSample


def compare_groups(
    sample: LanguageSample,
    first: str,
    second: str | None,
    neighbour_count: int,
    summary: bool,
    limit: int | None,
) -> pd.DataFrame:
    first_group = resolve_group(sample, first)
    if second:
        second_group = resolve_group(sample, second)
    else:
        second_group = comparison.find_nearest_languages(sample, first_group, neighbour_count)
    log.info("The first is %s, and the second %s.", first_group.name, second_group.name)
    if summary:
        return comparison.summarize_similarity(sample, first_group, second_group).iloc[:limit]
    return comparison.compare_groups(sample, first_group, second_group, limit)


def describe_varieties(sample: LanguageSample, language: str) -> pd.DataFrame:
    return profile.describe_varieties(sample, resolve_language_group(sample, language))


def list_colexifications(sample: LanguageSample, language: str, limit: int | None) -> pd.DataFrame:
    return profile.list_colexifications(sample, resolve_language_group(sample, language), limit)


def list_expected_pairs(
    sample: LanguageSample, language: str, area: str | None, min_rate: float
) -> pd.DataFrame:
    group = resolve_language_group(sample, language)
    return profile.list_expected_pairs(sample, group, area, min_rate)


def rank_concepts_to_elicit(
    sample: LanguageSample, language: str, area: str | None
) -> pd.DataFrame:
    return profile.rank_concepts_to_elicit(sample, resolve_language_group(sample, language), area)
