"""Checks of a wordlist's language matches against its families, locations and other languages."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from colexis.catalog.coordinates import (
    compute_distances_km,
    compute_min_distance_km,
    find_location_outliers,
    to_unit_vectors,
)
from colexis.catalog.family_names import is_in_family
from colexis.catalog.glottolog import Languoid, fold_name
from colexis.catalog.languages import LanguageTable

OUTLIER_FLAG = "far from the rest of its dataset"
#: A location within `NEAR_KM` supports a match, and one beyond `FAR_KM` contradicts it.
NEAR_KM, FAR_KM = 1500.0, 3000.0
#: Wordlists from any region include these for reference, so they say nothing about the region.
_REFERENCE_LANGUAGES = {"eng", "fra", "spa", "por", "rus", "deu", "nld"}
_SOURCE_COLUMNS = ["id", "name", "iso", "glottocode", "family", "latitude", "longitude"]

type _Points = NDArray[np.float64]


class _Finding(NamedTuple):
    """A contradicted match. If `is_rejected`, it is replaced by `correction`, or by no match."""

    flag: str
    is_rejected: bool = False
    correction: Languoid | None = None


def describe_wordlists(
    languages: LanguageTable,
    varieties: pd.DataFrame,
    wordlists: pd.Series,
    overrides: Mapping[str, str | None] = {},
) -> pd.DataFrame:
    """Return `languages.describe(varieties, overrides)`, with contradicted matches rejected.

    `wordlists` names the wordlist of each variety. Those with none, and those in `overrides`, are
    not checked. `flag` says what contradicts a match, and `rejected_glottocode` is the match if it
    was not applied. A variety is `misidentified` if its source's code was rejected with no
    correction.
    """
    described = languages.describe(varieties, overrides)
    groups = list(wordlists.groupby(wordlists).indices.values())
    findings = _MatchChecker(languages, varieties, described).check_matches(groups, overrides)
    # Findings are keyed by row, because two wordlists may share a variety ID.
    rejected = {row: finding.correction for row, finding in findings.items() if finding.is_rejected}
    corrections = {
        described["id"].iloc[row]: correction.glottocode if correction else None
        for row, correction in rejected.items()
    }
    is_rejected = pd.Series(np.isin(np.arange(len(described)), list(rejected)), described.index)
    rejected_glottocodes = described["glottocode"].where(is_rejected)
    has_code = described["matched_by"].isin(["glottocode", "iso"])
    if corrections:
        corrected = languages.describe(varieties[is_rejected], corrections)
        described = pd.concat([described[~is_rejected], corrected]).loc[varieties.index]
    flag_by_label = {described.index[row]: finding.flag for row, finding in findings.items()}
    flags = pd.Series(flag_by_label, described.index, dtype="str")
    is_outlier = np.zeros(len(described), bool)
    coordinates = described.filter(regex="latitude|longitude")
    for rows in groups:
        is_outlier[rows] = find_location_outliers(coordinates.iloc[rows])
    return described.assign(
        flag=flags.mask(flags.isna() & is_outlier, OUTLIER_FLAG),
        rejected_glottocode=rejected_glottocodes,
        misidentified=is_rejected & has_code & described["glottocode"].isna(),
    )


class _MatchChecker:
    def __init__(
        self, languages: LanguageTable, varieties: pd.DataFrame, described: pd.DataFrame
    ) -> None:
        self._glottolog = languages.glottolog
        sources = varieties.reindex(columns=_SOURCE_COLUMNS).astype(object)
        self._sources = list(sources.where(sources.notna(), None).itertuples())
        self._described = described
        self._matches = described[["glottocode", "matched_by"]].to_numpy(object)
        self._points = to_unit_vectors(described["latitude"], described["longitude"])
        self._points[described["iso"].isin(_REFERENCE_LANGUAGES).to_numpy()] = np.nan
        self._language_codes = pd.factorize(described["counts_as"])[0]

    def check_matches(
        self, groups: Iterable[NDArray[np.intp]], overrides: Mapping[str, str | None]
    ) -> dict[int, _Finding]:
        """Check each variety against the others in its group. `groups` hold row indices."""
        findings = {}
        for rows, row in ((group, member) for group in groups for member in group):
            source, (glottocode, matched_by) = self._sources[row], self._matches[row]
            if source.id in overrides:
                continue
            languoid = self._glottolog.languoids.get(glottocode)
            other_rows = rows[self._language_codes[rows] != self._language_codes[row]]
            if languoid is None or self._glottolog.is_retired(languoid):
                finding = source.glottocode and self._replace_obsolete_code(source, languoid)
            elif matched_by == "name":
                finding = self._check_name(source, languoid, other_rows)
            else:
                finding = self._check_code(source, languoid, self._points.take(other_rows, axis=0))
            if finding and finding.correction:
                flag = f"{finding.flag}, and was replaced by {self._format(finding.correction)}"
                finding = finding._replace(flag=flag)
            if finding:
                findings[int(row)] = finding
        return findings

    def _check_name(
        self, source: Any, languoid: Languoid, other_rows: NDArray[np.intp]
    ) -> _Finding | None:
        """Check a name match that nothing confirms against the region of the other languages."""
        other_rows = other_rows[np.isfinite(self._points[other_rows]).all(axis=1)]
        points, others = self._points[other_rows], self._described.iloc[other_rows]
        if (
            source.family
            or source.latitude is not None
            or not compute_min_distance_km(points, self._get_point(languoid)) > FAR_KM
            or self._glottolog.get_family(languoid) in set(others["family"])
            or self._glottolog.is_major(languoid)
        ):
            return None
        radius_km = min(np.quantile(compute_distances_km(points, p), 0.75) for p in points)
        if radius_km > NEAR_KM:
            return None
        matches = filter(None, map(self._glottolog.languoids.get, others["counts_as"]))
        is_survey = others["counts_as"].nunique() > 1 and not all(
            map(self._glottolog.is_major, matches)
        )
        cause = f"its name matches {self._format(languoid)}, far from the table's other languages"
        return _Finding(cause, is_rejected=is_survey)

    def _check_code(self, source: Any, languoid: Languoid, others: _Points) -> _Finding | None:
        point, source_point = self._get_point(languoid), _to_point(source)
        language = self._glottolog.get_language(languoid)
        is_displaced = compute_min_distance_km(source_point, point) > FAR_KM
        is_wrong = False
        if (
            source.family
            and self._glottolog.get_family(language)
            and is_in_family(self._glottolog, language, source.family) is False
        ):
            flag = f"{self._format(languoid)} is not {source.family}"
            # Sources classify differently, but only among the families of one region.
            is_wrong = is_displaced or self._is_far_from_family(point, source.family)
        elif is_displaced:
            flag = f"{self._format(languoid)} is far from its coordinates"
        elif compute_min_distance_km(others, point) > FAR_KM:
            flag = ""
        else:
            return None
        # The source's family and coordinates may have been copied from the wrong code's entry.
        references = source_point if is_displaced else others
        correction = None
        if language not in self._find_languages(source.name or ""):
            correction = self._select_correction(self._list_candidates(source), references)
        if correction and self._glottolog.get_family(correction) != self._glottolog.get_family(
            language
        ):
            flag = flag or f"{self._format(languoid)} is {OUTLIER_FLAG}"
            return _Finding(flag, True, correction)
        return _Finding(flag, is_wrong) if flag else None

    def _replace_obsolete_code(self, source: Any, retired: Languoid | None) -> _Finding | None:
        """Return the language that a part of the name denotes, if the metadata confirms it."""
        words = re.findall(r"\w{4,}", source.name or "")
        candidates = [*self._list_candidates(source), *map(self._find_languages, words[-1:])]
        if located := next((r for r in (source, retired) if r and r.latitude is not None), None):
            correction = self._select_correction(candidates, _to_point(located))
        else:
            matches = {
                language
                for languages in candidates
                for language in languages
                if source.family and is_in_family(self._glottolog, language, source.family)
            }
            correction = matches.pop() if len(matches) == 1 else None
        flag = f"{source.glottocode} is not a current Glottocode"
        return _Finding(flag, True, correction) if correction else None

    def _list_candidates(self, source: Any) -> Iterator[set[Languoid]]:
        """Yield the languages that the ISO code, the name, and the name and family denote."""
        if source.iso and (languoid := self._glottolog.find_by_iso(source.iso)):
            yield {self._glottolog.get_language(languoid)}
        if fold_name(source.name or ""):
            yield self._find_languages(source.name)
            yield self._find_languages(f"{source.name} {source.family or ''}")

    def _select_correction(
        self, candidates: Iterable[set[Languoid]], references: _Points
    ) -> Languoid | None:
        """Return the only language near `references` in the first of `candidates` that has one."""
        for languages in candidates:
            nearby = [
                language
                for language in languages
                if compute_min_distance_km(references, self._get_point(language)) <= NEAR_KM
                and not self._glottolog.is_retired(language)
            ]
            if len(nearby) == 1:
                return nearby[0]
        return None

    def _find_languages(self, name: str) -> set[Languoid]:
        return set(map(self._glottolog.get_language, self._glottolog.find_by_name(name)))

    def _is_far_from_family(self, point: _Points, family: str) -> bool:
        families = self._glottolog.list_families(family)
        members = [
            self._get_point(languoid)
            for languoid in self._glottolog.languoids.values()
            if languoid.level == "language" and self._glottolog.get_family(languoid) in families
        ]
        return bool(members) and compute_min_distance_km(np.array(members), point) > NEAR_KM

    def _get_point(self, languoid: Languoid) -> _Points:
        is_located = languoid.latitude is not None
        return _to_point(languoid if is_located else self._glottolog.get_language(languoid))

    def _format(self, languoid: Languoid) -> str:
        family = self._glottolog.get_family(languoid) or "unclassified"
        return f"{languoid.glottocode} ({languoid.name}, {family})"


def _to_point(row: Any) -> _Points:
    """Return the unit vector of `row.latitude` and `row.longitude`, which is NaN if one is None."""
    return to_unit_vectors(row.latitude, row.longitude)
