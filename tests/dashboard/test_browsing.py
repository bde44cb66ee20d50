"""The library functions that the pages call, checked against plain SQL."""

import pytest

from colexis.lexicon import search


@pytest.mark.parametrize("filter_options", [{}, {"within": "Eurasia"}, {"datasets": ["panlex"]}])
def test_ego_network_edge_counts_match_sql(starter, filter_options):
    neighbours = starter.colexified_with("HAND", **filter_options)[:20]
    nodes, edges = starter.surroundings(
        neighbours, min_languages=2, include_chance=True, **filter_options
    )
    expected_edges = starter.context.select_sample(filter_options).query(
        """SELECT source, target, count(DISTINCT counts_as) AS languages,
               count(DISTINCT family_index) AS families
        FROM edges JOIN members USING (language)
        WHERE list_contains($ids, source) AND list_contains($ids, target)
        GROUP BY ALL HAVING languages >= 2""",
        {"ids": nodes["synset"].tolist()},
    )
    assert 3 < len(edges) == len(edges.merge(expected_edges))
    for synset in {*expected_edges["source"], *expected_edges["target"]}:
        strongest = [
            rows["families"][(rows[["source", "target"]] == synset).any(axis=1)].nlargest(2)
            for rows in (edges, expected_edges)
        ]
        assert strongest[0].tolist() == strongest[1].tolist()


def test_filtered_edge_counts_match_the_graph(starter):
    all_counts = starter.query("edges-per-language").set_index("language")["edges"]
    subset_counts = starter.edge_counts(within="family:Uralic").set_index("language")["edges"]
    assert "fin" in subset_counts and "eng" not in subset_counts
    assert subset_counts.to_dict() == all_counts[subset_counts.index].to_dict()


def test_search_returns_meanings_and_treats_sql_syntax_as_text(starter):
    lexicon = starter.lexicon
    first = search.search_words(lexicon, "puu", "fin", 5).iloc[0]
    assert (first["form"], first["name"]) == ("puu", "Finnish")
    assert {"tree", "wood"} <= set(first["meanings"])
    assert search.search_languages(lexicon, "finn", 5)["language"].iloc[0] == "fin"
    assert search.search_concepts(lexicon, "fire", 5)["synset"].iloc[0] == "wn:13480848-n"
    assert search.search_words(lexicon, "'); --%", None, 5).empty
    assert search.search_concepts(lexicon, "%", 5).empty
