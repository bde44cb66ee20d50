"""Look-up of Glottolog families, languages and dialects by code, name or coordinates."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from colexis.catalog import bundled_tables, iso_codes
from colexis.catalog.coordinates import MACROAREAS, to_unit_vectors

# Pseudo-families that carry no classification: Bookkeeping (spurious languages), Unattested and
# Unclassifiable.
_BOOKKEEPING = "book1242"
_PSEUDO_FAMILIES = {_BOOKKEEPING, "unat1236", "uncl1493"}
_NON_ALPHANUMERIC = re.compile(r"[\W_]+")


class Languoid(NamedTuple):
    """A family, a language or a dialect. `family` and `language` are Glottocodes."""

    glottocode: str
    name: str
    level: str
    iso: str | None
    family: str | None
    language: str | None
    macroarea: str | None
    latitude: float | None
    longitude: float | None


def fold_name(name: str) -> str:
    """Return `name` without case, accents, spaces or punctuation."""
    return _NON_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", name.casefold()))


class Glottolog:
    """The bundled languoids, overridden by the rows of an `ingested` release."""

    def __init__(self, ingested: pa.Table | None = None) -> None:
        self._ingested = ingested

    @cached_property
    def languoids(self) -> dict[str, Languoid]:
        """Every languoid, by Glottocode."""
        by_code: dict[str, Languoid] = {}
        for table in self._tables:
            columns = [table[name].to_pylist() for name in Languoid._fields]
            by_code.update(zip(columns[0], map(Languoid, *columns, strict=True), strict=True))
        return by_code

    @cached_property
    def _tables(self) -> list[pa.Table]:
        tables = bundled_tables.read_bundled_table("languoids"), self._ingested
        return [table for table in tables if table is not None]

    def get_names(self, glottocodes: pd.Index) -> pd.Series:
        """Return the name of each of `glottocodes`, or null. It is faster than `languoids`."""
        rows = pd.concat(table.select(["glottocode", "name"]).to_pandas() for table in self._tables)
        rows = rows[rows["glottocode"].isin(glottocodes)].drop_duplicates("glottocode", keep="last")
        return rows.set_index("glottocode")["name"].reindex(glottocodes)

    def get_language(self, languoid: Languoid) -> Languoid:
        """Return the parent language if `languoid` is a dialect, else `languoid` itself."""
        return self.languoids.get(languoid.language or "", languoid)

    def get_family(self, languoid: Languoid) -> str | None:
        """Return the name of the top-level family of `languoid`. An isolate is its own family."""
        root = self.languoids.get(languoid.family or self.get_language(languoid).glottocode)
        return root.name if root and root.glottocode not in _PSEUDO_FAMILIES else None

    def find_by_iso(self, iso: str) -> Languoid | None:
        """Return the languoid of `iso`, which may be a retired or macrolanguage code."""
        matches = list(
            filter(None, map(self._languoids_by_iso.get, iso_codes.list_equivalents(iso)))
        )
        matches.sort(key=lambda match: (match.family == _BOOKKEEPING, match.level == "family"))
        return matches[0] if matches else None

    def find_by_name(self, name: str) -> list[Languoid]:
        """Return the languages and dialects called `name` in the first name index that has it."""
        key = fold_name(name)
        matches = next((index[key] for index in self.name_indexes if key in index), [])
        return list(dict.fromkeys(matches))

    def find_family(self, name: str) -> str | None:
        """Return the top-level family of the family or subgroup `name`, if it is unambiguous."""
        families = self.list_families(name)
        return next(iter(families)) if len(families) == 1 else None

    def list_families(self, name: str) -> set[str]:
        """Return the top-level families that are called `name` or have a subgroup called so."""
        return self._families_by_name.get(fold_name(name), set())

    def is_retired(self, languoid: Languoid) -> bool:
        """Return whether Glottolog keeps `languoid` for bookkeeping only."""
        return languoid.family == _BOOKKEEPING

    def is_major(self, languoid: Languoid) -> bool:
        """Return whether `languoid` is a widely used language, whose name is unambiguous."""
        return any(languoid in matches for matches in self.name_indexes[0].values())

    def find_macroarea(self, latitude: float, longitude: float) -> str:
        """Return the macroarea of the language nearest to `latitude` and `longitude`."""
        points, macroareas = self._language_locations
        return macroareas[int(np.argmax(points @ to_unit_vectors(latitude, longitude)))]

    @cached_property
    def name_indexes(self) -> list[dict[str, list[Languoid]]]:
        """Languoids by folded name, in priority order: major languages, primary names, aliases."""
        major, primary, aliases = (defaultdict[str, list[Languoid]](list) for _ in range(3))
        for languoid in self.languoids.values():
            if languoid.level != "family" and languoid.family != _BOOKKEEPING:
                (primary if languoid.level == "language" else aliases)[
                    fold_name(languoid.name)
                ].append(languoid)
                if languoid.name.endswith(")"):
                    aliases[fold_name(languoid.name.partition("(")[0])].append(languoid)
        for row in bundled_tables.read_bundled_table("names").to_pylist():
            if match := self.find_by_iso(row["iso"]):
                (major if row["major"] else aliases)[fold_name(row["name"])].append(match)
        for names in (major, primary, aliases):
            names.pop("", None)
        return [dict(major), dict(primary), dict(aliases)]

    @cached_property
    def names_by_initial(self) -> dict[str, list[str]]:
        """All folded names, sorted and grouped by first letter."""
        names = sorted(set().union(*self.name_indexes))
        return {initial: list(group) for initial, group in groupby(names, lambda name: name[0])}

    @cached_property
    def _languoids_by_iso(self) -> dict[str, Languoid]:
        by_iso = {row.iso: row for row in self.languoids.values() if row.iso}
        if self._ingested is not None:
            # Codes move between releases, so an ingested languoid overrides a bundled one.
            ingested = map(self.languoids.__getitem__, self._ingested["glottocode"].to_pylist())
            by_iso.update((row.iso, row) for row in ingested if row.iso)
        return by_iso

    @cached_property
    def _families_by_name(self) -> dict[str, set[str]]:
        families = defaultdict(set)
        for languoid in self.languoids.values():
            is_isolate = languoid.level == "language" and languoid.family is None
            if (languoid.level == "family" or is_isolate) and (family := self.get_family(languoid)):
                families[fold_name(languoid.name)].add(family)
        return families

    @cached_property
    def _language_locations(self) -> tuple[NDArray[np.float64], list[str]]:
        locations = [
            (row.latitude, row.longitude, row.macroarea)
            for row in self.languoids.values()
            if row.level == "language" and row.latitude is not None and row.macroarea in MACROAREAS
        ]
        latitudes, longitudes, macroareas = zip(*locations, strict=True)
        return to_unit_vectors(latitudes, longitudes), list(macroareas)
