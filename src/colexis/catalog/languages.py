"""Identification of varieties and language names against Glottolog."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from colexis.catalog import iso_codes
from colexis.catalog.coordinates import MACROAREAS, compute_distances_km, to_unit_vectors
from colexis.catalog.family_names import is_in_family
from colexis.catalog.glottolog import Glottolog, Languoid, fold_name

_OUTPUT_DTYPES = {
    **dict.fromkeys(["id", "name", "iso", "glottocode", "counts_as", "family", "macroarea"], "str"),
    **dict.fromkeys(["latitude", "longitude"], "float"),
    **dict.fromkeys(["glottolog_latitude", "glottolog_longitude"], "float"),
    "reconstructed": "bool",
    "matched_by": "object",
}
_MACROAREAS_BY_KEY = {fold_name(name): name for name in MACROAREAS}
_PROTO_PATTERN = re.compile(r"\bproto(?!type|col)", re.IGNORECASE)
# A code with an optional script and region, so that `new_village` does not match Newari (`new`).
_CODE_PATTERN = re.compile(r"([a-z]{2,3}|[A-Z]{2,3})([-_][A-Z][a-z]{3})?([-_]([A-Z]{2}|\d{3}))?")
# Two languages with the same name that are farther apart than this are considered distinct.
_MAX_MATCH_DISTANCE_KM = 1500.0
type _Location = tuple[float, float]


class LanguageKey(NamedTuple):
    """The codes and name that identify a language."""

    iso: str | None
    glottocode: str | None
    name: str


class _Variety(NamedTuple):
    id: str
    name: str | None
    iso: str | None
    glottocode: str | None
    family: str | None
    macroarea: str | None
    latitude: float | None
    longitude: float | None


class LanguageTable:
    """The bundled Glottolog metadata, updated by the ingested table `languoids`."""

    def __init__(self, languoids: pa.Table | None = None) -> None:
        self.glottolog = _load_bundled_glottolog() if languoids is None else Glottolog(languoids)

    def describe(
        self, varieties: pd.DataFrame, overrides: Mapping[str, str | None] = {}
    ) -> pd.DataFrame:
        """Return `varieties`, in order, with missing metadata supplied from Glottolog.

        `counts_as` is the language that a variety is counted as. `matched_by` is `glottocode`,
        `iso`, `name` or None. `overrides` maps variety IDs to a Glottocode or None, and disables
        other matching for them.
        """
        metadata = varieties.reindex(columns=list(_Variety._fields)).astype(object)
        metadata = metadata.where(metadata.notna() & (metadata != ""), None)
        rows = []
        for variety in map(_Variety._make, metadata.itertuples(index=False)):
            if variety.id in overrides:
                variety = self._reassign_glottocode(variety, overrides[variety.id])
            rows.append(self._describe_variety(variety, by_name=variety.id not in overrides))
        frame = pd.DataFrame(rows, varieties.index, list(_OUTPUT_DTYPES), dtype=object)
        return frame.astype(_OUTPUT_DTYPES)

    def find(self, text: str) -> list[LanguageKey]:
        """Return the languages that match `text`, an ISO code, Glottocode or name, best first."""
        text = text.strip()
        matches = self._find_by_code(text)
        # Title case prefers names: Ari is a language of New Guinea, and `ari` is Arikara's code.
        if text.istitle() or not matches:
            matches = [*map(_to_key, self.glottolog.find_by_name(text)), *matches]
        return list(dict.fromkeys(matches))

    def suggest(self, text: str, limit: int = 3) -> list[LanguageKey]:
        """Return up to `limit` languages whose names equal or resemble `text`, best first."""
        key = fold_name(text)
        # Prefilter by initial and shared trigram: comparing every name takes about a second.
        trigrams = re.compile("|".join(key[start : start + 3] for start in range(len(key) - 2)))
        names = list(filter(trigrams.search, self.glottolog.names_by_initial.get(key[:1], [])))
        find_by_name = self.glottolog.find_by_name
        completions = [find_by_name(name)[0].name for name in names if name.startswith(key)]
        candidates = [text, *(c for c in completions if c.lower().startswith(f"{text.lower()} "))]
        candidates += get_close_matches(key, names, limit, cutoff=0.75)
        candidates += re.findall(r"\w{4,}", text)
        keys = [_to_key(languoid) for name in candidates for languoid in find_by_name(name)]
        return list(dict.fromkeys(keys))[:limit]

    def _find_by_code(self, text: str) -> list[LanguageKey]:
        if languoid := self.glottolog.languoids.get(text.lower()):
            return [_to_key(languoid)]
        iso = iso_codes.to_iso639_3(text)
        if iso and (languoid := self.glottolog.find_by_iso(iso)):
            key = _to_key(languoid)
            return [key._replace(iso=code) for code in iso_codes.list_equivalents(iso)]
        return []

    def _reassign_glottocode(self, variety: _Variety, glottocode: str | None) -> _Variety:
        """Assign `glottocode` to `variety`, clearing metadata derived from its previous code."""
        old, _ = self._match_by_code(variety)
        variety = variety._replace(glottocode=glottocode, iso=None)
        new, _ = self._match_by_code(variety)
        if old is None or old == new:
            return variety
        location = _get_location(variety)
        old_location = _get_location(self.glottolog.get_language(old))
        new_location = new and _get_location(self.glottolog.get_language(new))
        if _are_distant(location, new_location) and not _are_distant(location, old_location):
            variety = variety._replace(latitude=None, longitude=None)
        return variety._replace(family=None, macroarea=None)

    def _describe_variety(self, variety: _Variety, by_name: bool) -> dict[str, Any]:
        glottolog = self.glottolog
        iso = iso_codes.to_iso639_3(variety.iso or "")
        languoid, matched_by = self._match_by_code(variety)
        # If Glottolog lacks the ISO code, a name match is probably a different language.
        if by_name and not languoid and not iso and (languoid := self._match_by_name(variety)):
            matched_by = "name"
        language = languoid and glottolog.get_language(languoid)
        name = variety.name
        if languoid and (not name or self._parse_code(name) == languoid):
            name = languoid.name
        # Ignore the ID's prefix, which is the dataset name.
        id_and_name = f"{variety.id.rpartition('-')[2]} {variety.name}"
        language_code = self._get_language_code(language, iso)
        # A successor of a split code supplies the family and location, but not the identity.
        relative = language or glottolog.find_by_iso(iso_codes.get_successor(iso or "") or "")
        languoids = [row for row in (languoid, relative) if row]
        glottolog_location = next(filter(None, map(_get_location, languoids)), None)
        location = _get_location(variety) or glottolog_location
        return {
            "id": variety.id,
            "name": name or iso_codes.get_name(iso or "") or variety.id,
            "iso": iso or next((row.iso for row in (languoid, language) if row and row.iso), None),
            "glottocode": languoid.glottocode if languoid else _normalize_glottocode(variety),
            "counts_as": language_code or iso or variety.id,
            "family": (relative and glottolog.get_family(relative))
            or self._normalize_family(variety),
            "macroarea": self._resolve_macroarea(variety, languoids, location),
            "latitude": location and location[0],
            "longitude": location and location[1],
            "glottolog_latitude": glottolog_location and glottolog_location[0],
            "glottolog_longitude": glottolog_location and glottolog_location[1],
            "reconstructed": bool(_PROTO_PATTERN.search(id_and_name)),
            "matched_by": matched_by,
        }

    def _match_by_code(self, variety: _Variety) -> tuple[Languoid | None, str | None]:
        if languoid := self.glottolog.languoids.get(_normalize_glottocode(variety) or ""):
            return languoid, "glottocode"
        iso = iso_codes.to_iso639_3(variety.iso or "")
        if iso and (languoid := self.glottolog.find_by_iso(iso)):
            return languoid, "iso"
        return None, None

    def _match_by_name(self, variety: _Variety) -> Languoid | None:
        """Return the only languoid with the name of `variety`, unless its metadata conflicts."""
        name = variety.name or ""
        if code_match := self._parse_code(name):
            matches = [code_match]
        else:
            # Arabic (Moroccan) is Moroccan Arabic, and German (Village B) is German.
            base_name, _, qualifier = name.partition("(")
            reordered = re.split("[:,]", qualifier)[0] + base_name
            candidates = map(self.glottolog.find_by_name, [name, reordered, base_name])
            matches = next(filter(None, candidates), [])
            # A qualifier, as in Banda (Indonesia), means that the bare name is ambiguous.
            qualified = [row.name.lower().startswith(f"{name.lower()} (") for row in matches]
            has_metadata = variety.family or variety.macroarea or _get_location(variety)
            if all(qualified) and not has_metadata:
                return None
        languages = {self.glottolog.get_language(row) for row in matches}
        if len(languages) != 1 or self._contradicts(variety, *languages):
            return None
        return matches[0] if len(matches) == 1 else languages.pop()

    def _parse_code(self, name: str) -> Languoid | None:
        """Return the languoid that `name` identifies if it is a Glottocode or an ISO code."""
        if not _CODE_PATTERN.fullmatch(name):
            return self.glottolog.languoids.get(name.lower())
        languoid = self.glottolog.find_by_iso(iso_codes.to_iso639_3(name) or "")
        # Three capitals are usually an abbreviation, so accept only codes of major languages.
        if name[0].isupper() and not (languoid and self.glottolog.is_major(languoid)):
            return None
        return languoid

    def _get_language_code(self, languoid: Languoid | None, iso: str | None) -> str | None:
        """Return the language-level Glottocode of `languoid`. For a family, `iso` selects it."""
        if languoid and languoid.level == "family":
            languoid = self.glottolog.find_by_iso(iso or languoid.iso or "")
        language = languoid and self.glottolog.get_language(languoid)
        return language.glottocode if language and language.level == "language" else None

    def _contradicts(self, variety: _Variety, language: Languoid) -> bool:
        """Return whether the family, macroarea or location of `variety` rules out `language`."""
        is_member = not variety.family or is_in_family(self.glottolog, language, variety.family)
        return (
            # A family name that is not known rules out all but the major languages.
            not (self.glottolog.is_major(language) if is_member is None else is_member)
            or _MACROAREAS_BY_KEY.get(fold_name(variety.macroarea or ""))
            not in (None, language.macroarea)
            or _are_distant(_get_location(variety), _get_location(language))
        )

    def _normalize_family(self, variety: _Variety) -> str | None:
        """Return the source's family, normalized to its Glottolog name if it has one."""
        return variety.family and (self.glottolog.find_family(variety.family) or variety.family)

    def _resolve_macroarea(
        self, variety: _Variety, languoids: list[Languoid], location: _Location | None
    ) -> str | None:
        for name in (variety.macroarea, *(row.macroarea for row in languoids)):
            if macroarea := _MACROAREAS_BY_KEY.get(fold_name(name or "")):
                return macroarea
        return variety.macroarea or (location and self.glottolog.find_macroarea(*location))


@cache
def _load_bundled_glottolog() -> Glottolog:
    return Glottolog()


def _to_key(languoid: Languoid) -> LanguageKey:
    return LanguageKey(languoid.iso, languoid.glottocode, languoid.name)


def _normalize_glottocode(variety: _Variety) -> str | None:
    return variety.glottocode and variety.glottocode.strip().lower()


def _are_distant(a: _Location | None, b: _Location | None) -> bool:
    if not (a and b):
        return False
    distance_km = compute_distances_km(to_unit_vectors(*a), to_unit_vectors(*b))
    return bool(distance_km > _MAX_MATCH_DISTANCE_KM)


def _get_location(row: _Variety | Languoid) -> _Location | None:
    return None if row.latitude is None or row.longitude is None else (row.latitude, row.longitude)
