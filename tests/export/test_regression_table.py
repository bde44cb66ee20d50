import numpy as np
import pandas as pd
import pytest

from colexis import InputError
from colexis.filters import DataFilter
from colexis.typology.chance import add_chance
from colexis.typology.chance_table import CHANCE_COLUMNS

CONCEPTS = ["TREE", "FIRE", "SUN", "MOON", "LOUSE"]


def export_table(project, tmp_path, **options):
    project.export("regression", tmp_path / "table.csv", domain=CONCEPTS, force=True, **options)
    rows = pd.read_csv(tmp_path / "table.csv")
    pairs = zip(rows["source_label"], rows["target_label"], strict=True)
    return rows.set_axis(["-".join(sorted(map(str.lower, pair))) for pair in pairs])


def test_table_has_the_counts_of_states_and_pairs_never_colexified(starter, tmp_path):
    rows = export_table(starter, tmp_path, model="none", within="Australia")
    states = starter.states("TREE", "FIRE", within="Australia")
    assert rows.loc["fire-tree", ["languages", "colexifying"]].tolist() == [
        (states["varieties"] > 0).sum(),
        (states["colexifying_varieties"] > 0).sum(),
    ]
    distinct = rows.query("colexifying == 0 and languages > 20")
    assert len(distinct) > 0
    assert (distinct["expected_families"] > 0).all()
    assert (distinct["p_chance"] == 1).all()
    colexified = rows.query("colexifying > 0")
    sample = starter.select_sample(DataFilter(within=("Australia",)))
    expected = add_chance(sample, colexified[["source", "target"]])
    assert np.allclose(colexified[CHANCE_COLUMNS], expected[CHANCE_COLUMNS], rtol=1e-6, atol=0)


def test_similarity_is_the_cosine_of_the_synset_vectors(starter, tmp_path):
    row = export_table(starter, tmp_path, model="syn2vec").loc["fire-tree"]
    model = starter.models.get("syn2vec")
    a, b = model.matrix[model.synsets.get_indexer(row[["source", "target"]])]
    expected = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    assert row["similarity"] == pytest.approx(expected, abs=1e-5)


def test_norms_are_joined_by_concepticon_id(starter, tmp_path):
    norms = tmp_path / "norms.tsv"
    norms.write_text("CONCEPTICON_ID\tVALENCE\tLABEL\n906\t7\t=a\n906\t8\tb\n221\t4\tc\n\t1\td\n")
    rows = export_table(starter, tmp_path, model="none", norms=norms)
    row = rows.loc["fire-tree"]
    assert {
        row[f"{end}_label"]: (row[f"{end}_valence"], row[f"{end}_norms_label"])
        for end in ("source", "target")
    } == {"tree": (7.5, "'=a; b"), "fire": (4, "c")}
    assert rows.loc["moon-sun", ["source_valence", "target_valence"]].isna().all()


def test_invalid_concepticon_id_is_reported_with_its_row(starter, tmp_path):
    (tmp_path / "norms.csv").write_text("CONCEPTICON_ID,VALENCE\n906,7\nTREE,8\n")
    with pytest.raises(InputError, match=r"norms.csv.*3.*'TREE' is not a Concepticon ID"):
        export_table(starter, tmp_path, norms=tmp_path / "norms.csv")
