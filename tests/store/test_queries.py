"""Compare each named query, on each store, with an equivalent pandas computation."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import networkx as nx
import pandas as pd
import pytest

from colexis.errors import InputError
from colexis.store import named_queries

PAIR_COLUMNS = ["source", "target"]


def to_tuples(frame, *columns):
    subset = frame[list(columns)].astype(object)
    return list(subset.where(subset.notna(), None).itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def edges(sample_project):
    return sample_project.lexicon.sql("SELECT * FROM edges JOIN varieties ON id = language")


@pytest.fixture(scope="module")
def pairs(edges):
    return (
        edges.groupby(PAIR_COLUMNS)
        .agg(
            languages=("counts_as", "nunique"),
            families=("family", "nunique"),
            varieties=("language", "size"),
        )
        .reset_index()
    )


@pytest.fixture(scope="module")
def symmetric_pairs(pairs):
    return pd.concat([pairs, pairs.rename(columns={"source": "target", "target": "source"})])


@pytest.fixture(scope="module")
def tree_id(sample_project):
    return sample_project.lexicon.concept("TREE").id


def test_store_contains_exactly_the_lexicon_nodes_and_edges(store_project, read_contents):
    actual, expected = read_contents(store_project)
    assert actual == expected
    assert (
        expected["COLEXIFIES"] and expected["AFFIX_COLEXIFIES"] and expected["INFERRED_COLEXIFIES"]
    )


@pytest.mark.parametrize("name", named_queries.load_queries("embedded"))
def test_named_query_returns_the_same_rows_on_both_stores(store_project, sample_project, name):
    params = {"min_languages": 1} if name == "two-steps" else {}
    expected = sample_project.query(name, params)
    assert len(expected) > 0
    pd.testing.assert_frame_equal(store_project.query(name, params), expected)


@pytest.mark.parametrize("pair", [("TREE", "WOOD"), ("FIRE", "TREE"), ("HAND", "ARM")])
def test_pair_rate_equals_the_counts_of_states(store_project, pair):
    states = store_project.states(*pair)["state"]
    counts = [states.eq(state).sum() for state in ("colexifies", "mixed", "distinguishes")]
    [row] = store_project.query("pair-rate", source=pair[0], target=pair[1]).itertuples()
    assert (row.languages, row.colexifying, row.mixed) == (sum(counts), sum(counts[:2]), counts[1])
    assert row.rate == pytest.approx(sum(counts[:2]) / sum(counts))


def test_has_word_relationship_starts_at_a_language(store_project, tree_id):
    text = "MATCH (:Language {id: 'fin'})-[e:HAS_WORD]->(:Synset {id: $id}) RETURN e"
    [edge] = store_project.query(cypher=text, id=tree_id)["e"]
    assert (edge["source"], edge["target"], edge["forms"]) == ("fin", tree_id, ["puu"])


def test_pair_rate_without_has_word_names_the_option(starter):
    with pytest.raises(InputError, match="`has_word=True`"):
        starter.query("pair-rate")


def test_only_the_shortest_path_has_dialects():
    embedded, neo4j = map(named_queries.load_queries, ["embedded", "neo4j"])
    assert embedded.keys() == neo4j.keys()
    assert [name for name in embedded if embedded[name] != neo4j[name]] == ["shortest-path"]
    assert embedded["shortest-path"].parameters == neo4j["shortest-path"].parameters


@pytest.mark.parametrize("group", ["language", "family", "macroarea"])
def test_edge_counts_match_pandas(store_project, edges, group):
    actual = store_project.query(f"edges-per-{group}").query("edges > 0")
    expected = edges.groupby(group, dropna=False).size().rename("edges").reset_index()
    assert set(to_tuples(actual, group, "edges")) == set(to_tuples(expected, group, "edges"))


def test_a_neighbourhood_counts_two_varieties_of_a_language_once(
    store_project, symmetric_pairs, tree_id
):
    expected = symmetric_pairs[symmetric_pairs.source == tree_id].sort_values(
        ["languages", "families", "target"], ascending=[False, False, True]
    )
    actual = store_project.query("neighbourhood")
    assert to_tuples(actual, *expected.columns) == to_tuples(expected, *expected.columns)
    assert (actual.varieties > actual.languages).any()


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"min_languages": 2},
        {"min_families": 2},
        {"varieties": ["rus", "jpn"]},
        {"varieties": "rus"},
    ],
)
def test_neighbours_matches_the_neighbourhood_query(
    store_project, filters, assert_neighbours_match_cypher
):
    hubs = store_project.query("hubs", limit=40).synset.tolist()
    assert_neighbours_match_cypher(store_project, hubs, **filters)


def test_dataset_filter_excludes_edges_of_other_datasets(store_project):
    actual = store_project.neighbours("tree", "English", datasets=["field"])
    assert to_tuples(actual, "target_label", "varieties", "families") == [
        ("wood", 3, 3),
        ("fire", 1, 1),
    ]


def test_empty_neighbourhood_keeps_its_columns(store_project):
    columns = list(store_project.neighbours("tree", "eng").columns)
    for actual in (
        store_project.concept_neighbours(),
        store_project.concept_neighbours("TREE", varieties=[]),
    ):
        assert (list(actual.columns), len(actual)) == (columns, 0)


def test_two_steps_matches_a_self_join(store_project, symmetric_pairs, tree_id):
    steps = symmetric_pairs[symmetric_pairs.source == tree_id].merge(
        symmetric_pairs[symmetric_pairs.target != tree_id], left_on="target", right_on="source"
    )
    actual = store_project.query("two-steps", min_languages=1)
    assert sorted(
        to_tuples(actual, "via", "target", "first_languages", "second_languages")
    ) == sorted(to_tuples(steps, "target_x", "target_y", "languages_x", "languages_y"))


def test_who_attests_takes_the_concepts_in_either_order(store_project):
    actual = store_project.query("who-attests", source="WOOD", target="TREE")
    forms = dict(to_tuples(actual, "name", "forms"))
    assert (forms["Wiradjuri"], forms["Nowhere"], forms["Old Finnish"]) == (
        ["wii"],
        ["𐌰𐌱"],
        ["puu"],
    )
    assert actual.equals(store_project.query("who-attests", source="TREE", target="WOOD"))


@pytest.mark.parametrize(("min_languages", "limit"), [(1, 2), (2, 1), (2, 25), (4, 25), (1, 9999)])
def test_widespread_pairs_are_ranked_by_family_count(store_project, pairs, min_languages, limit):
    expected = pairs[pairs["languages"] >= min_languages].sort_values(
        ["families", "languages", *PAIR_COLUMNS], ascending=[False, False, True, True]
    )
    columns = [*PAIR_COLUMNS, "languages", "families"]
    actual = store_project.query("widespread-pairs", min_languages=min_languages, limit=limit)
    assert to_tuples(actual, *columns) == to_tuples(expected, *columns)[:limit]


@pytest.mark.parametrize(("group", "name"), [("family", "Uralic"), ("macroarea", "Australia")])
def test_only_in_group_excludes_pairs_attested_outside_it(store_project, edges, group, name):
    inside = edges[group] == name
    expected = set(to_tuples(edges[inside], *PAIR_COLUMNS)) - set(
        to_tuples(edges[~inside], *PAIR_COLUMNS)
    )
    actual = store_project.query(f"only-in-{group}", {group: name.upper(), "min_languages": 1})
    assert set(to_tuples(actual, *PAIR_COLUMNS)) == expected != set()


def test_shared_and_differing_pairs_match_set_operations(store_project, edges):
    finnish, russian = (
        set(to_tuples(edges[edges.language == v], *PAIR_COLUMNS)) for v in ("fin", "rus")
    )
    params = {"language": "Finnish", "language2": "ru"}
    assert to_tuples(store_project.query("shared-pairs", params), *PAIR_COLUMNS) == sorted(
        finnish & russian
    )
    assert to_tuples(
        store_project.query("differing-pairs", params), *PAIR_COLUMNS, "language"
    ) == sorted((*pair, "fin" if pair in finnish else "rus") for pair in finnish ^ russian)


def test_hubs_are_ranked_by_neighbour_count(store_project, symmetric_pairs):
    expected = symmetric_pairs.groupby("source").varieties.agg(["size", "sum"]).reset_index()
    expected = expected.sort_values(["size", "sum", "source"], ascending=[False, False, True])
    actual = store_project.query("hubs", limit=10)
    assert (
        to_tuples(actual, "synset", "neighbours", "edges")
        == to_tuples(expected, *expected.columns)[:10]
    )


def test_the_shortest_path_is_the_best_attested_of_the_shortest(store_project, pairs):
    graph = nx.from_pandas_edgelist(pairs, edge_attr="varieties")
    source = min(max(nx.connected_components(graph), key=len))
    distances = nx.single_source_shortest_path_length(graph, source, cutoff=5)
    assert max(distances.values()) >= 3

    def compute_sort_key(path):
        return -math.prod(graph.edges[step]["varieties"] for step in pairwise(path)), path

    for target in sorted(distances.keys() - {source}, key=lambda n: (-distances[n], n))[::4][:8]:
        actual = store_project.query("shortest-path", source=source, target=target)
        assert actual.synset.tolist() == min(
            nx.all_shortest_paths(graph, source, target), key=compute_sort_key
        )
    for target in source, min(graph.nodes - nx.node_connected_component(graph, source)):
        assert store_project.query("shortest-path", source=source, target=target).empty


def test_edge_export_is_sorted_and_complete(store_project, edges):
    actual = store_project.graph.export_edges()
    actual_rows = [
        (actual.synsets[s], actual.synsets[t], actual.languages[v], w)
        for s, t, v, w in zip(
            actual.source, actual.target, actual.language, actual.weight, strict=True
        )
    ]
    assert actual_rows == sorted(to_tuples(edges, *PAIR_COLUMNS, "language", "weight"))


def test_concurrent_queries_return_the_sequential_results(store_project, sample_project):
    concepts = sample_project.query("hubs", limit=20).synset.tolist()

    def query_concept(project, concept):
        query_rows = project.query("neighbourhood", concepts=[concept])
        return query_rows.to_dict(), project.concept_neighbours(concept).to_dict()

    reopened = type(store_project)(store_project.path)
    with ThreadPoolExecutor(20) as executor:
        results = list(executor.map(query_concept, [reopened] * 20, concepts))
    assert results == [query_concept(sample_project, concept) for concept in concepts]


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("hub", {}, "no query named 'hub'.*hubs"),
        ("hubs", {"top": 1}, "no parameter 'top'. It takes: limit"),
        ("hubs", {"limit": "-1"}, "limit: '-1' is not an integer"),
        ("only-in-family", {"family": "Ural"}, "nearest are Uralic"),
        ("who-attests", {"source": "x'}) DETACH DELETE n //"}, "Parameter source"),
        ("neighbourhood", {"concepts": 5}, "Parameter concepts"),
    ],
)
def test_invalid_query_name_or_parameter_raises_input_error(sample_project, name, params, message):
    with pytest.raises(InputError, match=message):
        sample_project.query(name, params)


def test_unknown_word_error_suggests_words(sample_project):
    with pytest.raises(InputError, match=r"'treee' is not a known word of eng.*tree"):
        sample_project.neighbours("treee", "eng")


def test_query_command_runs_named_and_console_queries(cli, sample_project):
    def run_json(*arguments):
        result = cli(*arguments, "--project", sample_project.path, "--format", "json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    assert sample_project.query().name.tolist() == list(sample_project.graph.queries)
    assert len(run_json("query", "hubs", "--param", "limit=3")) == 3
    arguments = ["--cypher", "RETURN $n + 1 AS n, $w AS w", "--param", "n=2", "--param", "w=a=b"]
    assert run_json("query", *arguments) == [{"n": 3, "w": "a=b"}]
