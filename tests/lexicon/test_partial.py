import random
from itertools import accumulate, chain, combinations, permutations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from colexis import InputError, Project
from colexis.lexicon.edges.partial import find_partial_edges
from colexis.lexicon.edges.partial_kernel import find_affixes
from colexis.lexicon.edges.segmentation import segment_words


def create_project(directory, rows):
    lines = [
        f"{variety},{concept},{segments.replace(' ', '')},{segments}\n"
        for variety, concept, segments in rows
    ]
    path = directory / "x.csv"
    path.write_text(f"language,concept,form,segments\n{''.join(lines)}", encoding="utf-8")
    project = Project(directory / "project")
    project.ingest(path)
    return project


def list_runs(segments):
    """Return the word, its runs that respect its boundaries, and those that boundaries delimit."""
    morphemes = [morpheme.split() for morpheme in segments.split("+")]
    word = tuple(chain(*morphemes))
    boundaries = [0, *accumulate(map(len, morphemes))]
    delimited = {word[i:j] for i, j in combinations(boundaries, 2)}
    runs = {word[i:j] for i, j in combinations(range(len(word) + 1), 2)}
    return word, delimited if len(morphemes) > 1 else runs, delimited


def find_edges_by_brute_force(rows):
    affixes, overlaps = set(), set()
    words = [(f"x-{variety}", f"own:{c}", *list_runs(s)) for variety, c, s in rows]
    for first, second in permutations(words, 2):
        variety, source, a, a_runs, a_delimited = first
        other, target, b, b_runs, b_delimited = second
        if variety != other or source == target:
            continue
        is_peripheral = len(b) >= max(5, len(a) + 2) and a in (b[: len(a)], b[-len(a) :])
        if 2 <= len(a) < len(b) and (a in b_delimited or (is_peripheral and a in b_runs)):
            affixes.add((source, target, variety))
        longest = max(map(len, a_runs & b_runs), default=0)
        morpheme = max(map(len, a_delimited & b_delimited), default=0)
        size = min(len(a), len(b))
        if source < target and (4 <= longest <= size - 3 or (morpheme >= 3 and longest < size)):
            overlaps.add((source, target, variety))
    return {"AFFIX_COLEXIFIES": affixes, "OVERLAP_COLEXIFIES": overlaps}


@pytest.mark.parametrize(("max_morphemes", "max_segments"), [(1, 10), (3, 5)])
def test_partial_edges_match_brute_force(tmp_path, max_morphemes, max_segments, monkeypatch):
    # With four segments, every prefix is as frequent as a grammatical one.
    monkeypatch.setattr("colexis.lexicon.edges.partial_masking.MIN_VOCABULARY", 1000)
    rng = random.Random(0)

    def create_word():
        return " + ".join(
            " ".join(rng.choices(["t", "s", "kw", "a"], k=rng.randint(2, max_segments)))
            for _ in range(rng.randint(1, max_morphemes))
        )

    rows = [(variety, f"qq{rng.randrange(90)}", create_word()) for variety in ["Qa", "Qb"] * 130]
    expected = find_edges_by_brute_force(rows)
    assert min(map(len, expected.values())) > 50
    for edge_type, edges in find_partial_edges(create_project(tmp_path, rows).lexicon).items():
        actual = [(edge["source"], edge["target"], edge["language"]) for edge in edges.to_pylist()]
        assert actual == sorted(expected[edge_type])


@pytest.fixture(scope="module")
def german_project(tmp_path_factory):
    words = ["h a n t", "h a n t + ʃ uː", "h a n t + b ɛ s n", "h a n t + t uː x"]
    rows = [("Qa", f"qq{n}", segments) for n, segments in enumerate(words)]
    return create_project(tmp_path_factory.mktemp("german"), rows)


def test_affix_is_edge_source_and_a_shared_morpheme_is_an_overlap(german_project):
    affixes, overlaps = find_partial_edges(german_project.lexicon).values()
    assert affixes["source"].to_pylist() == ["own:qq0"] * 3
    assert affixes["forms"].to_pylist()[0] == ["hant", "hant+ʃuː"]
    assert [(edge["source"][-1], edge["target"][-1]) for edge in overlaps.to_pylist()] == [
        ("1", "2"),
        ("1", "3"),
        ("2", "3"),
    ]


@pytest.mark.parametrize(
    ("part", "host", "is_affix"),
    [
        ("tʰãː", "ˈtʰãːkulo", True),
        ("tʰa", "tʰaːkulo", False),
        ("tʰãː", "tʰãːk u", False),
        ("ulo (rare)", "tʰãːkulo", True),
        ("ka", "ka-t", True),
        ("ka", "kat-ulo", False),
        ("mata", "air mata saya", True),
        ("puu", "puun kuori", True),
        ("pat", "pathway", False),
        ("sha", "shacho", False),
        ("ear", "earring", True),
        ("hant", "hantʃuː", True),
        ("bank#2", "sandbank", True),
        ("皮", "树皮", True),
        ("눈", "눈물", True),
    ],
)
def test_unsegmented_forms_are_divided_at_letters_and_boundaries(part, host, is_affix):
    forms = pa.array([part, host])
    words, _ = segment_words(forms, forms)
    rows = find_affixes(words, np.array([0, 2]), np.ones(2, bool), 10)
    assert rows[:, :2].tolist() == ([[0, 1]] if is_affix else [])


@pytest.mark.parametrize("template", ["{}ировать", "ukubu{}", "{}-ngaru"])
def test_grammatical_affix_is_no_overlap(tmp_path, template):
    rng = random.Random(0)
    stems = ["".join(rng.choices("bdfjklmpqrvwxz", k=5)) for _ in range(150)]
    stems[:2] = ["kabmataxyp", "rolmatawif"]
    forms = [template.format(stem) for stem in stems[:30]] + stems[30:]
    lines = [f"Qa,qq{index},{form}\n" for index, form in enumerate(forms)]
    (tmp_path / "x.csv").write_text(f"language,concept,form\n{''.join(lines)}", encoding="utf-8")
    project = Project(tmp_path / "project")
    project.ingest(tmp_path / "x.csv")
    assert project.evidence("own:qq2", "own:qq3", relation="overlap").empty
    # A marked boundary shows that these stems have no parts.
    expected_count = 0 if "-" in template else 1
    assert len(project.colexifications("Qa", relation="overlap")) == expected_count


def test_too_many_matches_are_refused(german_project, monkeypatch):
    monkeypatch.setattr("colexis.lexicon.edges.partial.MAX_MATCHES", 2)
    with pytest.raises(InputError, match="More than 2 pairs"):
        find_partial_edges(german_project.lexicon)


def test_partial_edges_are_exported_with_their_type(german_project, tmp_path):
    german_project.export("partial", tmp_path / "partial.csv")
    relations = pd.read_csv(tmp_path / "partial.csv")["relation"].tolist()
    assert relations == ["AFFIX_COLEXIFIES"] * 3 + ["OVERLAP_COLEXIFIES"] * 3


def test_partial_edges_are_stored_separately_from_strict_edges(german_project):
    german_project.rebuild(partial=True)
    counts = [
        german_project.query(cypher=f"MATCH ()-[r:{edge_type}]->() RETURN count(r) AS n")[
            "n"
        ].item()
        for edge_type in ("AFFIX_COLEXIFIES", "OVERLAP_COLEXIFIES", "COLEXIFIES")
    ]
    assert counts == [3, 3, 0]
