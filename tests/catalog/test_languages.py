import pandas as pd
import pyarrow as pa
import pytest

from colexis.catalog import LanguageTable, find_location_outliers, normalize_wordnet_language
from colexis.lexicon.dataset import SCHEMAS

TABLE = LanguageTable()


def describe_variety(overrides={}, table=TABLE, **metadata):  # noqa: B006
    return table.describe(pd.DataFrame([{"id": "x-1"} | metadata]), overrides).iloc[0]


@pytest.mark.parametrize(
    ("metadata", "language"),
    [
        ({"glottocode": "STAN1295 "}, "stan1295"),
        ({"glottocode": "ampa1240"}, "pamo1252"),  # A dialect counts as its language.
        ({"iso": "fi"}, "finn1318"),
        ({"iso": "ger"}, "stan1295"),
        ({"iso": "nan"}, "minn1241"),
        ({"iso": "ara"}, "stan1318"),
        ({"iso": "est"}, "esto1258"),
        ({"iso": "swa"}, "swah1253"),
        ({"iso": "mol"}, "roma1327"),  # Retired.
        ({"name": "tok pisin"}, "tokp1240"),
        ({"name": "Mandarin"}, "mand1415"),
        ({"name": "Suomi"}, "finn1318"),
        ({"name": "Arabic (Moroccan)"}, "moro1292"),
        ({"name": "Finnish (Village B)"}, "finn1318"),
        ({"name": "Tibetan (Amdo:Zeku)"}, "amdo1237"),
        ({"name": "Banda", "macroarea": "Papunesia"}, "band1355"),
        ({"name": "stan1290"}, "stan1290"),
        ({"name": "pol"}, "poli1260"),
        ({"name": "DEU"}, "stan1295"),
        ({"name": "pt_BR"}, "port1283"),
    ],
)
def test_a_variety_is_identified_by_a_code_or_a_name(metadata, language):
    assert describe_variety(**metadata)["counts_as"] == language


@pytest.mark.parametrize(
    "metadata",
    [
        {"name": "Village B"},
        {"name": "Tonga"},
        {"name": "Banda"},
        {"name": "new_village"},
        {"name": "KGV"},
        {"name": "Finnish", "family": "Austronesian"},
        {"name": "Finnish", "latitude": -5.0, "longitude": 140.0},
    ],
)
def test_unknown_or_ambiguous_name_is_unmatched(metadata):
    variety = describe_variety(**metadata)
    assert (variety["counts_as"], variety["matched_by"]) == ("x-1", None)


def test_glottolog_supplies_missing_metadata():
    variety = describe_variety(name="eus")
    metadata = variety[["name", "iso", "family", "macroarea"]].tolist()
    assert metadata == ["Basque", "eus", "Basque", "Eurasia"]
    assert (round(variety["latitude"]), round(variety["longitude"])) == (43, -1)
    assert describe_variety(iso="eus", latitude=44.5, longitude=1.0)["latitude"] == 44.5


def test_macroarea_is_inferred_from_coordinates():
    assert (
        describe_variety(name="Village B", latitude=-24.0, longitude=133.0)["macroarea"]
        == "Australia"
    )


def test_ingested_release_overrides_bundled_release():
    row = {"glottocode": "newl1234", "name": "Newly Found", "level": "language", "iso": "fin"}
    table = LanguageTable(pa.Table.from_pylist([row], SCHEMAS["languoids"]))
    assert describe_variety(table=table, iso="fin")["family"] == "Newly Found"


@pytest.mark.parametrize(
    ("id", "name", "reconstructed"),
    [
        ("x-1", "Proto-Tupi", True),
        ("x-ProtoKusunda", "Kusunda", True),
        ("proto-survey-Finnish", "Finnish", False),
        ("x-1", "Prototype", False),
    ],
)
def test_reconstructed_languages_are_marked(id, name, reconstructed):
    assert describe_variety(id=id, name=name)["reconstructed"] == reconstructed


@pytest.mark.parametrize(("location", "latitude"), [((-5.66, 119.84), -15), ((-13.0, 39.0), -13)])
def test_glottocode_override_clears_metadata_of_previous_code(location, latitude):
    makasar = {"glottocode": "maka1311", "iso": "mak", "macroarea": "Papunesia", "name": "Makhuwa"}
    variety = describe_variety(
        {"x-1": "makh1264"}, **makasar, latitude=location[0], longitude=location[1]
    )
    metadata = variety[["name", "iso", "family", "macroarea"]].tolist()
    assert metadata == ["Makhuwa", "vmw", "Atlantic-Congo", "Africa"]
    assert round(variety["latitude"]) == latitude


def test_none_override_disables_name_matching():
    assert describe_variety({"x-1": None}, name="Finnish")["counts_as"] == "x-1"


def test_title_case_name_takes_priority_over_iso_code():
    assert TABLE.find("ari")[0].name == "Arikara"
    assert TABLE.find("Ari")[0].name == "Ari"


@pytest.mark.parametrize(("text", "name"), [("Finish", "Finnish"), ("Ampari", "Ampari Dogon")])
def test_similar_names_are_suggested(text, name):
    assert name in [key.name for key in TABLE.suggest(text)]


def test_wordnets_merge_under_one_code():
    tags = ["en", "zh", "cmn-Hans", "zh-yue", "*xx", "und"]
    assert list(map(normalize_wordnet_language, tags)) == ["eng", "cmn", "cmn", "yue", None, None]


def flag_outliers(**columns):
    return find_location_outliers(TABLE.describe(pd.DataFrame(columns).assign(id="x"))).tolist()


def test_wrong_glottocode_is_flagged_despite_correct_source_coordinates():
    codes = ["bamb1269", "bang1363", "bond1248", "togo1254", "toms1238", "ampa1240"]
    assert flag_outliers(glottocode=codes, latitude=14.0, longitude=-3.5) == [False] * 5 + [True]


def test_antimeridian_and_global_samples_have_no_outliers():
    assert not any(
        flag_outliers(latitude=-17.0, longitude=[177.0, 178.0, 179.0, 179.5, 178.5, -179.0])
    )
    assert not any(flag_outliers(iso=["eng", "cmn", "swh", "que", "mri", "nav"]))
