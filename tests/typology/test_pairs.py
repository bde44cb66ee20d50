"""States and tests of one pair on the `toy` project of conftest.py."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from colexis import InputError, Project
from colexis.cache import SingleFlightCache
from colexis.filters import DataFilter
from colexis.typology.sampling import cache_per_sample


def test_a_language_colexifies_distinguishes_or_has_no_data(toy):
    rows = toy.states("TREE", "WOOD").set_index("name")
    assert rows.groupby("state").groups.keys() == {"colexifies", "distinguishes", "no data"}
    assert rows.index[rows["state"] == "colexifies"].tolist() == ["Aaa1", "Aaa2", "Bbb1", "Ddd2"]
    assert rows["missing"].dropna().to_dict() == {"Ccc1": "wood", "Fff1": "tree"}
    assert rows.loc["Ddd1", ["shared", "forms_a", "forms_b"]].tolist() == [[], ["ku"], ["wu"]]


def test_rates_divide_by_the_languages_that_have_both_words(toy):
    row = toy.areal("TREE", "WOOD").set_index("area").loc["Australia"]
    assert row[["languages", "colexifying", "families"]].tolist() == [3, 3, 2]
    assert row[["rate_inside", "rate_outside"]].tolist() == pytest.approx([1, 1 / 3])
    assert row["note"].startswith("Thin data: of the area's 4 languages, 3 have a word for wood")


def test_reconstructed_languages_count_only_on_request(toy):
    assert toy.areal("TREE", "FIRE", "Africa")["colexifying"][0] == 0
    assert toy.areal("TREE", "FIRE", "Africa", reconstructed=True)["colexifying"][0] == 1


def test_within_filters_inside_and_outside_languages(toy):
    row = toy.areal("TREE", "WOOD", "Australia", within="world - family:Dic").iloc[0]
    assert row[["languages_outside", "colexifying_outside"]].tolist() == [1, 0]


def test_family_area_is_tested_over_languages_with_a_note(toy):
    row = toy.areal("TREE", "WOOD", "family:Aic").iloc[0]
    assert row["p_value"] == pytest.approx(6 / 15)
    assert "Not controlled for descent" in row["note"]


def test_disagreeing_varieties_are_mixed_and_forms_match_only_within_a_variety(tmp_path):
    rows = [
        *("North,stan1295,TREE,a", "North,stan1295,WOOD,a"),
        *("South,stan1295,TREE,a", "South,stan1295,WOOD,b"),
        *("East,finn1318,TREE,c", "East,finn1318,FIRE,d"),
        *("West,finn1318,WOOD,c", "West,finn1318,FIRE,d"),
    ]
    (tmp_path / "field.csv").write_text("\n".join(["language,glottocode,concept,form", *rows]))
    project = Project(tmp_path / "project")
    project.ingest(tmp_path / "field.csv")
    states = project.states("TREE", "WOOD").set_index("name")
    assert states["state"].to_dict() == {"Finnish": "no data", "German": "mixed"}
    assert states["missing"]["Finnish"] == "no one variety has both"
    row = project.areal("TREE", "WOOD", "Eurasia").iloc[0]
    assert row[["languages", "colexifying", "mixed"]].tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (lambda project: project.areal("TREE", "tree"), "one concept"),
        (lambda project: project.areal("TREE", "WOOD", "Australa"), "Did you mean Australia"),
        (lambda project: project.areal("TREE", "WOOD", within="Eurasia"), "No language"),
        (lambda project: project.states("TREE", "WOOD", by="family"), "Choose language or variety"),
        (lambda project: project.discover(max_q=5), "between 0 and 1"),
        (lambda project: project.discover(min_families=0), "1 or more"),
        (lambda project: project.rank(kind="borrowed"), "borrowed"),
        (lambda project: project.communities("SUN", min_families=4), "no community"),
        (lambda project: project.compare("Aaa1", "Aaa1"), "nothing to compare"),
        (lambda project: project.compare("Africa"), "Name a second"),
        (lambda project: project.domain("nonsense"), "colexis domains"),
        (lambda project: project.domain_agreement(["TREE", "WOOD"], "Africa"), "two groups"),
        (lambda project: project.semantic_map(["TREE", "WOOD"], svg="map.png"), ".svg"),
    ],
)
def test_invalid_arguments_raise_input_error(toy, query, message):
    with pytest.raises(InputError, match=message):
        query(toy)


@pytest.mark.parametrize("filters", [{}, {"within": "languages:Ddd1"}])
def test_searches_of_too_little_data_are_empty(toy, filters):
    for search in (toy.discover, toy.clusters, toy.rank):
        assert search(**filters).empty
    assert toy.discover(by_dataset=True, **filters).empty
    assert toy.communities(min_families=4, wide=True, **filters).empty
    assert toy.stability(**filters)["families"].tolist() == [0, 0, 0]


def test_concurrent_results_equal_sequential_results(starter):
    queries = [
        lambda project: project.areal("SUN", "MOON"),
        lambda project: project.areal("EAT", "DRINK", "Sahul", datasets=["panlex"]),
        lambda project: project.domain("perception"),
        lambda project: project.communities(min_families=10),
    ]
    uncached_project = Project(starter.path)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda query: query(uncached_project), queries * 2))
    for result, expected in zip(results, [query(starter) for query in queries] * 2, strict=True):
        pd.testing.assert_frame_equal(result, expected)


def test_concurrent_cache_misses_compute_once():
    cache, calls, barrier = SingleFlightCache(), [], threading.Barrier(4)

    def compute():
        calls.append(threading.Event().wait(0.05))
        return "result"

    def query(_):
        barrier.wait()
        return cache.get_or_compute("key", compute)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(query, range(4))) == {"result"}
    assert len(calls) == 1


def test_cached_search_is_keyed_by_every_argument(toy):
    @cache_per_sample
    def create_token(sample, mask, seed=0):
        return object()

    sample, other_sample = (toy.select_sample(DataFilter(reconstructed=x)) for x in (False, True))
    token = create_token(sample, np.array([True, False]))
    assert create_token(sample, np.array([True, False])) is token
    assert create_token(sample, np.array([False, True])) is not token
    assert create_token(sample, np.array([True, False]), seed=1) is not token
    assert create_token(other_sample, np.array([True, False])) is not token
