import numpy as np
import pandas as pd
import pytest

from colexis.catalog import LanguageTable
from colexis.geography import geometry
from colexis.geography.areas import AreaParser, load_bundled_areas


def test_bundled_areas_contain_their_typical_languages():
    codes = {
        "Amazonia": (["tuca1252", "pira1253"], ["mapu1245", "cusc1236"]),
        "Europe": (["basq1248", "icel1247", "malt1254"], ["nucl1301", "kaby1243"]),
        "Mainland Southeast Asia": (["thai1261", "viet1252"], ["taga1270", "beng1280"]),
        "Mesoamerica": (["yuca1254", "clas1250"], ["hopi1249", "sanb1242"]),
        "Sahul": (["warl1254", "enga1252"], ["java1254", "fiji1243"]),
        "South Asia": (["tami1289", "hind1269", "sinh1246"], ["west2369", "nucl1310"]),
    }
    assert codes.keys() == load_bundled_areas().keys()
    for name, (inside, outside) in codes.items():
        glottocodes = inside + outside
        rows = LanguageTable().describe(
            pd.DataFrame({"id": glottocodes, "glottocode": glottocodes})
        )
        area = AreaParser(rows, load_bundled_areas(), list).parse(name)
        assert area.membership.tolist() == [1] * len(inside) + [0] * len(outside), name


def test_language_without_coordinates_is_neither_inside_nor_outside():
    rows = pd.DataFrame({"latitude": [0, 50, np.nan], "longitude": [0, 0, np.nan]})
    area = AreaParser(rows, {}, list).parse("circle:0,0,100")
    assert (area.inside.tolist(), area.outside.tolist()) == ([1, 0, 0], [0, 1, 0])


@pytest.mark.parametrize("east", [-170, 190])
def test_polygon_may_cross_the_antimeridian(east):
    ring = np.array([[-10, 170], [-10, east], [10, east], [10, 170]], float)
    points = np.array([[0, 175], [0, -175], [0, 0], [0, -160]], float)
    assert geometry.is_inside_ring(points, ring).tolist() == [True, True, False, False]


def test_circle_outline_is_at_the_radius():
    ring = geometry.compute_circle_outline(60, 179, 800)
    assert geometry.compute_distances(ring, np.array([60, 179]))[0] == pytest.approx(800)
