import pandas as pd
import pytest

from colexis import InputError, Project

FORWARD, BACKWARD = ("kulit", "kulit kayu"), ("nasiwara", "nasi")
CONCEPTS = ["SKIN", "BARK", "LEAF", "TREE"]
#: The words for SKIN and BARK in each language of each family. LEAF and TREE have parallel ones.
FAMILIES = [
    *[[FORWARD]] * 6,
    [FORWARD, FORWARD, BACKWARD],
    [BACKWARD] * 9,
    [FORWARD, BACKWARD],
    [("haut", "rinde")],
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    rows = [
        (f"Q{family}x{index}", f"Family{family}", concept, form)
        for family, languages in enumerate(FAMILIES)
        for index, forms in enumerate(languages)
        for concept, form in zip(
            CONCEPTS, [*forms, *(form.replace("i", "o") for form in forms)], strict=True
        )
    ]
    directory = tmp_path_factory.mktemp("direction")
    columns = ["language", "family", "concept", "form"]
    pd.DataFrame(rows, columns=columns).to_csv(directory / "x.csv", index=False)
    project = Project(directory / "project")
    project.ingest(directory / "x.csv")
    return project


def test_each_family_counts_once_for_its_majority(project):
    row = project.direction("SKIN", "BARK").iloc[0]
    assert row[["families_forward", "families_backward", "families_tied"]].tolist() == [7, 1, 1]
    assert row[["languages_forward", "languages_backward", "families"]].tolist() == [9, 11, 10]
    assert row["p_value"] == pytest.approx(2 * (1 + 8) / 2**8)
    assert row["example"] == "[kulit] kayu (x-Q0x0)"


def test_named_pair_keeps_its_order_and_a_search_puts_the_base_first(project):
    columns = ["source_label", "families_forward", "families_backward"]
    assert project.direction("BARK", "SKIN")[columns].to_numpy().tolist() == [["bark", 1, 7]]
    assert project.direction("BARK", "SKIN")["p_value"].item() == pytest.approx(18 / 2**8)
    # SKIN has the lower ID of its pair, and LEAF the higher one.
    assert sorted(project.direction()[columns].to_numpy().tolist()) == [
        ["leaf", 7, 1],
        ["skin", 7, 1],
    ]
    assert project.direction(min_families=9).empty


def test_pair_without_a_match_has_no_direction(project):
    row = project.direction("SKIN", "FIRE").iloc[0]
    assert row[["families_forward", "families_backward", "p_value"]].tolist() == [0, 0, 1]


def test_one_concept_or_an_undirected_relation_is_refused(project):
    with pytest.raises(InputError, match="two concepts"):
        project.direction("SKIN")
    with pytest.raises(InputError, match="relation='loose'"):
        project.direction(relation="loose")
