"""Conversion of a GeoJSON file's polygons to an area definition."""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from colexis.errors import FileError, InputError
from colexis.geography.areas import parse_polygon

#: An area definition, or the `Path` of a GeoJSON file. A string is never treated as a path.
type AreaArgument = str | PathLike[str]
#: The coastline of a continent at 1:10M takes a tenth of this.
MAX_BYTES = 50_000_000


def to_area_definition(area: AreaArgument) -> str:
    """Return `area` if it is a string, or else the definition read from that GeoJSON file."""
    return area if isinstance(area, str) else read_geojson(Path(area).expanduser())


def read_geojson(path: Path) -> str:
    """Return the definition of the union of the polygons in the file at `path`."""
    if not path.is_file():
        raise FileError(path, "there is no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise FileError(path, f"it is over {MAX_BYTES // 10**6} MB. Simplify its outlines.")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"it is not JSON ({error}). Save it as GeoJSON.") from error
    try:
        polygons = [
            "|".join(map(_format_ring, rings)) for rings in _extract_polygons(content, path)
        ]
    except FileError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise FileError(
            path, "its geometry is malformed: a position must be two numbers. Export it again."
        ) from error
    try:
        for polygon in polygons:
            parse_polygon(polygon)
    except InputError as error:
        raise FileError(path, f"{error} GeoJSON puts the longitude first, in WGS 84.") from error
    if not polygons:
        raise FileError(path, "it contains no Polygon or MultiPolygon. Draw the area as a polygon.")
    return " + ".join(f"polygon:{polygon}" for polygon in polygons)


def _format_ring(positions: list[list[float]]) -> str:
    return ";".join(f"{position[1]:.8g},{position[0]:.8g}" for position in positions)


def _extract_polygons(node: Any, path: Path) -> Iterator[list[Any]]:
    match node["type"] if node else None:
        case "Polygon":
            yield node["coordinates"]
        case "MultiPolygon":
            yield from node["coordinates"]
        case "Feature":
            yield from _extract_polygons(node["geometry"], path)
        case "FeatureCollection" | "GeometryCollection":
            for part in node.get("features") or node.get("geometries", []):
                yield from _extract_polygons(part, path)
        case None | "Point" | "MultiPoint" | "LineString" | "MultiLineString":
            pass
        case other:
            raise FileError(path, f"{other!r} is not a GeoJSON type, such as Polygon or Feature.")
