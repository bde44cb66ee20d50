import random
from collections import defaultdict
from itertools import combinations
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colexis import InputError, Project
from colexis.lexicon import Dataset, Lexicon, partition_inputs
from colexis.lexicon.build import build_lexicon
from colexis.lexicon.dataset import create_table
from colexis.lexicon.dataset_storage import store_datasets
from colexis.lexicon.decisions import MatchDecisions
from colexis.workspace import Workspace


def create_lexicon(directory, rows, columns=("language", "form", "concept"), **metadata):
    senses = create_table(
        "senses", dict(zip(columns, map(list, zip(*rows, strict=True)), strict=True))
    )
    workspace = Workspace(directory / "project")
    with workspace.create_generation() as draft:
        dataset = Dataset("test", "wordlist", {"senses": senses}, **metadata)
        sources = store_datasets(draft.path, {}, [dataset], False)
        with build_lexicon(draft, sources, MatchDecisions(), None):
            pass
    return Lexicon(workspace.get_current_generation())


def read_edges(lexicon):
    rows = lexicon.query_arrow("SELECT * FROM edges").to_pylist()
    return {
        (row["source"], row["target"], row["language"]): (row["forms"], row["weight"])
        for row in rows
    }


def test_forms_differing_only_in_tone_do_not_colexify(tmp_path):
    rows = [("x", "kí", "TREE"), ("x", "kí", "WOOD"), ("x", "kì", "FIRE")]
    assert read_edges(create_lexicon(tmp_path, rows)) == {("TREE", "WOOD", "x"): (["kí"], 1.0)}


def test_forms_are_never_pooled_across_varieties(tmp_path):
    assert read_edges(create_lexicon(tmp_path, [("x", "ki", "TREE"), ("y", "ki", "WOOD")])) == {}


def test_weight_sums_reciprocal_of_other_sense_count_per_form(tmp_path):
    rows = [("x", "a", c) for c in "ABC"] + [("x", "b", c) for c in "AB"]
    assert read_edges(create_lexicon(tmp_path, rows)) == {
        ("A", "B", "x"): (["a", "b"], 1.5),
        ("A", "C", "x"): (["a"], 0.5),
        ("B", "C", "x"): (["a"], 0.5),
    }


@pytest.mark.parametrize(("keep_case", "edge_count"), [(False, 3), (True, 1)])
def test_forms_are_case_sensitive_only_with_keep_case(tmp_path, keep_case, edge_count):
    rows = [("x", "ta Na", "A"), ("x", " ta_Na", "B"), ("x", "ta na", "C")]
    lexicon = create_lexicon(tmp_path, rows, keep_case=keep_case)
    assert len(read_edges(lexicon)) == edge_count
    assert list(lexicon.lookup(["ta Na"], "x")["synset"]) == (list("AB" if keep_case else "ABC"))


def test_segments_take_priority_over_orthography(tmp_path):
    rows = [
        ("x", "tsa-ku", "A", "+ tz/ts a _ + k u"),
        ("x", "ca ku", "B", "ts a + k u +"),
        ("x", "ca ku", "C", "k a + k u"),
        ("x", "tsa-ku", "D", None),
    ]
    lexicon = create_lexicon(tmp_path, rows, ("language", "form", "concept", "segments"))
    assert {edge[:2] for edge in read_edges(lexicon)} == {("A", "B"), ("A", "D"), ("B", "D")}


def test_word_above_synset_limit_is_dropped_and_reported(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"noise": range(1, 1002), "puu": [1, 2]}))
    assert list(read_edges(project.lexicon).values()) == [(["puu"], 1.0)]
    assert project.lexicon.lookup(["noise"], "fin").empty
    dropped = project.info().query("section == 'dropped'")
    assert dropped[["name", "count"]].to_numpy().tolist() == [
        ["senses of words with more than 1,000 synsets", 1001]
    ]


def test_variety_above_edge_limit_is_rejected(tmp_path):
    rows = [("x", f"w{word}", f"c{concept}") for word in range(25) for concept in range(1000)]
    with pytest.raises(InputError, match="would make 12,487,500 edges"):
        create_lexicon(tmp_path, rows)


def compute_reference_weights(rows):
    senses = defaultdict(set)
    for language, form, concept in rows:
        senses[language, normalize("NFC", form).lower()].add(concept)
    weights = defaultdict(float)
    for (language, _), concepts in senses.items():
        for a, b in combinations(sorted(concepts), 2):
            weights[a, b, language] += 1 / (len(concepts) - 1)
    return weights


ROW_STRATEGY = st.tuples(
    st.sampled_from("xyz"),
    st.sampled_from(["é", "É", "e", "ŋã́", "한", "й", "и"]),
    st.sampled_from("ABCDE"),
)


@settings(max_examples=12)
@given(st.lists(ROW_STRATEGY, min_size=15, max_size=40), st.integers(0, 99))
def test_edges_are_invariant_to_order_duplicates_unicode_form_and_partitioning(
    tmp_path_factory, rows, seed
):
    rng = random.Random(seed)
    perturbed = [(v, normalize(rng.choice(["NFC", "NFD"]), f), c) for v, f, c in rows * 2]
    rng.shuffle(perturbed)
    expected = read_edges(create_lexicon(tmp_path_factory.mktemp("expected"), rows))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partition_inputs, "MAX_PARTITION_ROWS", 10)
        patch.setattr(partition_inputs, "MAX_SCANS_PER_ROW", seed % 2 * 10)
        assert (
            read_edges(create_lexicon(tmp_path_factory.mktemp("perturbed"), perturbed)) == expected
        )
    assert {edge: weight for edge, (_, weight) in expected.items()} == pytest.approx(
        compute_reference_weights(rows)
    )
