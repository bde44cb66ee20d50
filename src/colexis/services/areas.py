"""Named areas, and the resolution of area arguments."""

from collections.abc import Iterable

import pandas as pd

from colexis.arguments import ensure_list
from colexis.catalog.coordinates import MACROAREAS
from colexis.errors import InputError
from colexis.geography.areas import (
    WORLD,
    Area,
    expand_self_reference,
    match_name,
    validate_name,
    verify_same_spelling,
)
from colexis.geography.geojson import AreaArgument, to_area_definition
from colexis.progress import log
from colexis.services.context import ProjectContext
from colexis.typology.areal_test import AreaMembership
from colexis.typology.language_index import LanguageIndex
from colexis.typology.sampling import LanguageSample

type Areas = AreaArgument | Iterable[AreaArgument] | None


def list_areas(context: ProjectContext) -> pd.DataFrame:
    index = context.language_index
    origins = dict.fromkeys(index.named_areas, "bundled")
    origins |= dict.fromkeys(context.read_definitions("areas"), "saved")
    rows = [
        (
            area.name,
            origins.get(area.name, "macroarea"),
            int(area.inside.sum()),
            index.named_areas.get(area.name, area.name),
        )
        for area in parse_named_areas(index)
    ]
    return pd.DataFrame(rows, columns=["name", "origin", "languages", "definition"])


def save_area(context: ProjectContext, name: str, area: AreaArgument) -> pd.DataFrame:
    index, name = context.language_index, validate_name(name)
    if match_name(name, [*MACROAREAS, WORLD]):
        raise InputError(f"{name} is a built-in area and cannot be redefined. Choose another name.")
    existing_name = match_name(name, index.named_areas)
    verify_same_spelling(name, existing_name)
    if not existing_name and _is_taken(index, name):
        raise InputError(f"{name} is the name of a family or a language. Choose another name.")
    name = existing_name or name
    definition = expand_self_reference(to_area_definition(area), name, index.named_areas.get(name))
    index.validate_definitions({name: definition})
    context.write_definition("areas", name, definition)
    return list_areas(context).query("name == @name").reset_index(drop=True)


def _is_taken(index: LanguageIndex, name: str) -> bool:
    """Return whether an area called `name` would hide a family or one of the languages."""
    try:
        index.parse_area(f"family:{name}")
    except InputError:
        return bool(match_name(name, [*index.macroareas, *index.languages["name"].dropna()]))
    return True


def parse_named_areas(index: LanguageIndex) -> list[Area]:
    """Return the macroareas and the named areas, skipping any whose definition no longer parses."""
    areas = []
    for name in [*index.macroareas, *index.named_areas]:
        try:
            areas.append(index.parse_area(name))
        except InputError as error:
            log.warning("Skipped the area %s: %s", name, error)
    return areas


def resolve_memberships(sample: LanguageSample, areas: Areas) -> list[AreaMembership]:
    """Return the membership of `sample` in each distinct area; by default, in every named area."""
    index = sample.language_index
    parsed = [*map(index.parse_area, ensure_list(areas))] if areas else parse_named_areas(index)
    # An area named twice would be tested, and counted in the q-values, twice.
    areas_by_name = {area.name: area for area in parsed}
    for area in parsed:
        if (area.membership != areas_by_name[area.name].membership).any():
            raise InputError(f"Two different areas have one name, {area.name!r}. Rename one file.")
    return [sample.assign_area_membership(area) for area in areas_by_name.values()]
