"""Parsing of area definitions into language membership."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

from colexis.catalog.coordinates import MACROAREAS
from colexis.errors import InputError
from colexis.geography import geometry
from colexis.lexicon.resolution import format_suggestions

WORLD = "world"
_OPERATOR = re.compile(r"\s+([-+&])\s+")
_NAME = re.compile(r"\w[\w .'’()-]{0,79}")
_SYNTAX = "circle:LAT,LON,KM, polygon:LAT,LON;LAT,LON;…, languages:A,B or family:NAME"


@dataclass(frozen=True)
class Area:
    """A subset of a language table. `membership` is 1 inside, 0 outside and 0.5 if unknown.

    Union is therefore the maximum and intersection the minimum, as in three-valued logic.
    """

    name: str
    membership: np.ndarray
    rings: tuple[np.ndarray, ...] = ()
    #: Whether only families define the area, so that a test cannot control for descent.
    is_genealogical: bool = False

    @property
    def inside(self) -> np.ndarray:
        """Whether each language is inside."""
        return self.membership == 1

    @property
    def outside(self) -> np.ndarray:
        """Whether each language is known to be outside."""
        return self.membership == 0

    def outlines(self) -> list[np.ndarray]:
        """Return the closed rings of its circles and polygons, as latitudes and longitudes."""
        return list(self.rings)


@cache
def load_bundled_areas() -> dict[str, str]:
    """Return the definitions in areas.toml, by area name."""
    return tomllib.loads(files(__package__).joinpath("areas.toml").read_text(encoding="utf-8"))


def match_name(text: str, names: Iterable[str]) -> str | None:
    """Return the first of `names` that equals `text`, ignoring case and word separators."""

    def normalize_name(name: str) -> str:
        return re.sub(r"[\s_-]+", " ", name).strip().casefold()

    return next((name for name in names if normalize_name(name) == normalize_name(text)), None)


def verify_same_spelling(name: str, existing_name: str | None) -> None:
    """Raise if `name` would replace `existing_name` although it is spelled differently."""
    if existing_name and existing_name.casefold() != name.casefold():
        raise InputError(
            f"{name!r} differs from the existing {existing_name!r} only in its separators. "
            f"Choose another name, or write {existing_name!r} to replace that one."
        )


def is_area_expression(text: str) -> bool:
    """Return whether `text` contains an operator or a `kind:value` term."""
    return ":" in text or bool(_OPERATOR.search(text))


def validate_name(name: str) -> str:
    """Return the `name` of an area or domain with normalized spaces. Raise if it is invalid."""
    name = " ".join(name.split())
    if not _NAME.fullmatch(name) or _OPERATOR.search(name):
        raise InputError(
            f"Invalid name {name!r}. Use up to 80 letters, digits, spaces and hyphens."
        )
    return name


def expand_self_reference(definition: str, name: str, previous: str | None) -> str:
    """Substitute the `previous` definition for a leading reference to `name` in `definition`."""
    first, *rest = _OPERATOR.split(definition.strip())
    return " ".join([previous if previous and match_name(first, [name]) else first, *rest])


@dataclass(frozen=True)
class AreaParser:
    """Parses areas over `languages` (language, family, macroarea, latitude, longitude).

    `named_areas` maps names to definitions. `resolve_languages` maps language names to ids.
    `list_subgroups` returns the rows of `languages` in each subgroup of a family.
    """

    languages: pd.DataFrame
    named_areas: Mapping[str, str]
    resolve_languages: Callable[[list[str]], list[str]]
    list_subgroups: Callable[[], Mapping[str, list[int]]] = dict

    def parse(self, text: str, parent_names: tuple[str, ...] = ()) -> Area:
        """Parse `text`: terms joined by ` + `, ` & ` and ` - `, evaluated from left to right."""
        first, *rest = _OPERATOR.split(text.strip())
        area = self._parse_term(first, parent_names)
        for operator, term in zip(rest[::2], rest[1::2], strict=True):
            other = self._parse_term(term, parent_names)
            combine = np.maximum if operator == "+" else np.minimum
            operand = 1 - other.membership if operator == "-" else other.membership
            area = Area(
                f"{area.name} {operator} {other.name}",
                combine(area.membership, operand),
                area.rings + other.rings,
                area.is_genealogical and other.is_genealogical,
            )
        return area

    def _parse_term(self, text: str, parent_names: tuple[str, ...]) -> Area:
        kind, colon, value = text.partition(":")
        if not colon:
            return self._resolve_name(text, parent_names)
        match kind.strip().lower():
            case "circle":
                return self._parse_circle(text, value)
            case "polygon":
                return self._parse_polygon(text, value)
            case "languages" | "language":
                names = [name.strip() for name in value.split(",") if name.strip()]
                language_ids = self.resolve_languages(names)
                return Area(text, self.languages["language"].isin(language_ids).to_numpy(float))
            case "family":
                return self._parse_family(value.strip())
        raise InputError(f"Unknown area type {kind!r}. Use {_SYNTAX}.")

    def _resolve_name(self, text: str, parent_names: tuple[str, ...]) -> Area:
        if name := match_name(text, self.named_areas):
            if name in parent_names:
                raise InputError(f"Area {name!r} has a circular definition. Remove the cycle.")
            area = self.parse(str(self.named_areas[name]), (*parent_names, name))
            return replace(area, name=name)
        if match_name(text, [WORLD]):
            return Area(WORLD, np.ones(len(self.languages)))
        macroareas = self.languages["macroarea"]
        if name := match_name(text, [*MACROAREAS, *macroareas.dropna().unique()]):
            return Area(name, np.where(macroareas.isna(), 0.5, macroareas.isin([name])))
        if self.is_family(text):
            return self._parse_family(text)
        names = [*MACROAREAS, *self.named_areas, *self._list_families()]
        raise InputError(
            f"{text!r} is not an area. Use a name that `colexis areas` lists, {_SYNTAX}."
            + format_suggestions(get_close_matches(text.title(), names))
        )

    def is_family(self, text: str) -> bool:
        """Return whether `text` names a family or a subgroup that has languages."""
        return bool(
            match_name(text, self._list_families()) or match_name(text, self.list_subgroups())
        )

    def _list_families(self) -> list[str]:
        return list(self.languages["family"].dropna().unique())

    def _parse_family(self, text: str) -> Area:
        if name := match_name(text, self._list_families()):
            members = self.languages["family"].isin([name]).to_numpy(float)
        elif name := match_name(text, self.list_subgroups()):
            members = np.zeros(len(self.languages))
            members[self.list_subgroups()[name]] = 1
        else:
            names = sorted({*self._list_families(), *self.list_subgroups()})
            suggestions = format_suggestions(get_close_matches(text.title(), names))
            raise InputError(f"No language belongs to the family {text!r}.{suggestions}")
        return Area(f"family:{name}", members, is_genealogical=True)

    def _parse_circle(self, text: str, value: str) -> Area:
        latitude, longitude, radius = _parse_numbers(value.lower().removesuffix("km"), "LAT,LON,KM")
        _validate_coordinates(latitude, longitude)
        if radius <= 0:
            raise InputError(f"A circle's radius must be above 0 km, not {radius:g}.")
        distances = geometry.compute_distances(self._points, np.array([latitude, longitude]))[0]
        outline = geometry.compute_circle_outline(latitude, longitude, radius)
        return self._create_area(text, distances <= radius, outline)

    def _parse_polygon(self, text: str, value: str) -> Area:
        rings, points = parse_polygon(value), self._points
        inside = np.logical_xor.reduce([geometry.is_inside_ring(points, ring) for ring in rings])
        return self._create_area(text, inside, *map(geometry.unwrap_ring, rings))

    @property
    def _points(self) -> np.ndarray:
        return self.languages[["latitude", "longitude"]].to_numpy(float)

    def _create_area(self, text: str, inside: np.ndarray, *rings: np.ndarray) -> Area:
        return Area(text, np.where(np.isnan(self._points).any(axis=1), 0.5, inside), rings)


def parse_polygon(text: str) -> list[np.ndarray]:
    """Parse the rings in `text`: the outline, then each hole after a `|`."""
    rings = []
    for ring in text.split("|"):
        points = [_parse_numbers(point, "LAT,LON") for point in ring.split(";") if point.strip()]
        for point in points:
            _validate_coordinates(*point)
        if len(set(points)) < 3:
            raise InputError(
                f"A polygon needs at least 3 distinct vertices, not {len(set(points))}."
            )
        rings.append(np.array(points))
    return rings


def _parse_numbers(text: str, syntax: str) -> tuple[float, ...]:
    try:
        numbers = tuple(float(number) for number in text.split(","))
    except ValueError:
        numbers = ()
    if len(numbers) != len(syntax.split(",")) or not all(abs(x) < np.inf for x in numbers):
        raise InputError(f"{text.strip()[:60]!r} is not {syntax}, in numbers with decimal points.")
    return numbers


def _validate_coordinates(latitude: float, longitude: float) -> None:
    if abs(latitude) > 90 or abs(longitude) > 360:
        raise InputError(f"Latitude {latitude:g}, longitude {longitude:g} is out of range.")
