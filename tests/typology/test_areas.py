import json

import pytest

from colexis import InputError

BOX = [[129, -20.5], [131, -20.5], [131, -25], [129, -25], [129, -20.5]]
HOLE = [[129.5, -21.5], [130.5, -21.5], [130.5, -22.5], [129.5, -22.5], [129.5, -21.5]]


def get_names_inside(project, area):
    rows = project.lexicon.varieties
    return " ".join(rows["name"][rows["id"].isin(project.varieties_in(area))])


@pytest.mark.parametrize(
    ("area", "inside"),
    [
        ("australia", "Aaa1 Aaa2 Bbb1 Ccc1"),
        ("circle:-20,130,112", "Aaa1 Aaa2"),
        ("circle:-20,130,111", "Aaa1"),
        ("polygon:-20.5,129;-20.5,131;-23,130", "Aaa2 Bbb1"),
        ("languages:Aaa2, Eee1", "Aaa2 Eee1"),
        ("Australia - family:Aic", "Bbb1 Ccc1"),
        ("family:Aic + family:Eic & Africa", "Eee1"),
        ("Sahul", "Aaa1 Aaa2 Bbb1 Ccc1"),
    ],
)
def test_area_definition_selects_languages(toy, area, inside):
    assert get_names_inside(toy, area) == inside


@pytest.mark.parametrize(
    "area",
    [
        "circle:1,2",
        "circle:95,0,10",
        "circle:0,0,-1",
        "circle:nan,0,1",
        "polygon:0,0;1,1",
        "a:b",
        "",
    ],
)
def test_invalid_area_definition_is_rejected(toy, area):
    with pytest.raises(InputError):
        toy.area(area)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda rings: {"type": "Polygon", "coordinates": rings},
        lambda rings: {
            "type": "FeatureCollection",
            "features": [
                {"type": "Feature", "geometry": None},
                {"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": [rings]}},
            ],
        },
    ],
)
def test_geojson_is_read_with_its_holes(toy, tmp_path, wrap, encoding):
    (tmp_path / "box.geojson").write_text(json.dumps(wrap([BOX, HOLE])), encoding=encoding)
    assert get_names_inside(toy, tmp_path / "box.geojson") == "Aaa2 Ccc1"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not JSON"),
        ("[1]", "malformed"),
        ('{"type": "Feature", "geometry": {"type": "polygon"}}', "'polygon' is not a GeoJSON type"),
        ('{"type": "Point", "coordinates": [1, 2]}', "no Polygon"),
        (
            json.dumps({"type": "Polygon", "coordinates": [[p[::-1] for p in BOX]]}),
            "longitude first",
        ),
    ],
)
def test_bad_geojson_names_the_file_and_the_cause(toy, tmp_path, content, cause):
    (tmp_path / "bad.geojson").write_text(content)
    with pytest.raises(InputError, match=f"bad.geojson.*{cause}"):
        toy.area(tmp_path / "bad.geojson")


def test_saved_area_persists_after_file_deletion_and_rebuild(toy_copy, tmp_path):
    file = tmp_path / "box.geojson"
    file.write_text(json.dumps({"type": "Polygon", "coordinates": [BOX]}))
    toy_copy.save_area("My box", file)
    file.unlink()
    toy_copy.rebuild()
    assert get_names_inside(toy_copy, "my_box") == "Aaa2 Bbb1 Ccc1"


def test_a_bundled_area_can_be_edited_and_restored(toy_copy):
    toy_copy.save_area("sahul", "Sahul - family:Aic")
    assert get_names_inside(toy_copy, "Sahul") == "Bbb1 Ccc1"
    toy_copy.delete_area("Sahul")
    assert get_names_inside(toy_copy, "Sahul") == "Aaa1 Aaa2 Bbb1 Ccc1"


def test_circular_definition_is_rejected_and_not_saved(toy_copy):
    toy_copy.save_area("One", "Africa")
    toy_copy.save_area("Two", "One + Australia")
    with pytest.raises(InputError, match="circular definition"):
        toy_copy.save_area("One", "Two")
    assert toy_copy.areas().set_index("name")["definition"]["One"] == "Africa"
