import csv
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pycldf
import pytest

from colexis import Project
from colexis.errors import InputError
from colexis.export.tables import MAX_XLSX_ROWS, serialize_xlsx
from colexis.ingest.tables import wordlist

SPECIAL_LABEL = '=qq<&">'


def read_rows(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("extension", ["csv", "tsv", "parquet", "xlsx"])
def test_edges_round_trip_with_forms(project, tmp_path, extension):
    path = tmp_path / f"it's [é].{extension}"
    assert project.export("edges", path)["rows"].item() == 4
    edges = {
        row["language"]: row["forms"] if extension == "parquet" else json.loads(row["forms"])
        for row in read_rows(path)
    }
    assert edges == {
        "field-Finnish": ["puu"],
        "field-Русский": ["дерево"],
        "field-Tok Pisin": ["=1+1"],
        "more-Wiradjuri": ["wii ny"],
    }


@pytest.mark.parametrize(
    ("extension", "label"),
    [("csv", f"'{SPECIAL_LABEL}"), ("xlsx", SPECIAL_LABEL), ("parquet", SPECIAL_LABEL)],
)
def test_nodes_round_trip_with_counts(project, tmp_path, extension, label):
    project.export("nodes", tmp_path / f"nodes.{extension}")
    nodes = {
        row["label"]: int(row["varieties"]) for row in read_rows(tmp_path / f"nodes.{extension}")
    }
    assert nodes == {label: 1, "fire": 2, "tree": 4, "wood": 4}


def test_xlsx_stores_formula_like_values_as_text():
    texts = ["=1+1", "+a", "-ka", "@b", "#N/A", "007"]
    rows = pd.DataFrame({"form": [*texts, "a\x01b"], "rate": [0.5, np.nan, np.inf, 1, 1, 1, 1]})
    forms, rates = openpyxl.load_workbook(io.BytesIO(serialize_xlsx(rows))).active.columns
    assert [(c.value, c.data_type) for c in forms[1:]] == [(t, "s") for t in [*texts, "a b"]]
    assert [cell.value for cell in rates[1:4]] == [0.5, None, None]


def test_xlsx_rejects_rows_above_sheet_limit():
    with pytest.raises(InputError, match="Choose CSV or Parquet"):
        serialize_xlsx(pd.DataFrame({"n": np.zeros(MAX_XLSX_ROWS + 1)}))


@pytest.mark.parametrize(
    ("options", "languages"),
    [
        ({"datasets": ["more"]}, ["more-Wiradjuri"]),
        ({"language": "fi"}, ["field-Finnish"]),
        ({"min_families": 2}, ["field-Finnish", "field-Русский"]),
        ({"min_families": 3}, []),
    ],
)
def test_edge_export_applies_filters(project, tmp_path, options, languages):
    project.export("edges", tmp_path / "edges.csv", **options)
    assert [row["language"] for row in read_rows(tmp_path / "edges.csv")] == languages


def test_pairs_are_sorted_by_family_count(project, tmp_path):
    assert project.export("pairs", tmp_path / "pairs.xlsx")["rows"].item() == 3
    first = read_rows(tmp_path / "pairs.xlsx")[0]
    assert [first[c] for c in ("source_label", "target_label", "families")] == ["tree", "wood", 2]


def test_formula_like_form_is_escaped_only_in_csv(project, tmp_path):
    for extension, form in {"csv": "'=1+1", "xlsx": "=1+1", "parquet": "=1+1"}.items():
        project.export("words", tmp_path / f"words.{extension}", language="tpi")
        assert [r["form"] for r in read_rows(tmp_path / f"words.{extension}")] == [
            form,
            form,
            "diwai",
        ]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_exported_words_can_be_ingested_again(project, tmp_path, extension):
    project.export("words", tmp_path / f"words.{extension}", language="tpi")
    senses = wordlist.read_wordlist(tmp_path / f"words.{extension}").tables["senses"].to_pydict()
    assert senses["form"] == ["=1+1", "=1+1", "diwai"]
    assert senses["concept"] == [f"own:{SPECIAL_LABEL}", "wn:13480848-n", "wn:13104059-n"]


def test_language_export_includes_family(project, tmp_path):
    project.export("languages", tmp_path / "languages.csv", datasets=["more"])
    [row] = read_rows(tmp_path / "languages.csv")
    assert (row["id"], row["family"]) == ("more-Wiradjuri", "Pama-Nyungan")


@pytest.mark.parametrize(
    ("extension", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)]
)
def test_the_graph_has_one_edge_for_each_pair(project, tmp_path, extension, read):
    project.export("graph", tmp_path / f"graph.{extension}")
    graph = read(tmp_path / f"graph.{extension}")
    assert graph.nodes[f"own:{SPECIAL_LABEL}"]["label"] == SPECIAL_LABEL
    graph = nx.relabel_nodes(graph, dict(graph.nodes(data="label")))
    assert (type(graph), len(graph), len(graph.edges)) == (nx.Graph, 4, 3)
    assert graph.nodes["tree"]["concepticon"] == 906
    edge = graph.edges["tree", "wood"]
    assert [edge[name] for name in ("families", "languages", "varieties", "weight")] == [2] * 4


def test_cldf_distinguishes_present_absent_and_missing(project, tmp_path):
    project.export("cldf", tmp_path / "cldf", pairs=["TREE=WOOD"])
    dataset = pycldf.Dataset.from_metadata(tmp_path / "cldf" / "StructureDataset-metadata.json")
    names = {row["ID"]: row["Name"] for row in dataset["LanguageTable"]}
    assert {names[r["Language_ID"]]: (r["Value"], r["Forms"]) for r in dataset["ValueTable"]} == {
        "Finnish": ("present", ["puu"]),
        "Русский": ("present", ["дерево"]),
        "German": ("absent", None),
        "Tok Pisin": (None, None),
        "Wiradjuri": (None, None),
    }


def test_cldf_validate_accepts_the_default_pairs(project, tmp_path):
    assert project.export("cldf", tmp_path / "cldf.zip")["rows"].item() == 3 * 5
    zipfile.ZipFile(tmp_path / "cldf.zip").extractall(tmp_path)
    command = [Path(sys.executable).with_name("cldf"), "validate", "StructureDataset-metadata.json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_directory_with_unrelated_files_is_not_replaced(project, tmp_path):
    project.export("cldf", tmp_path / "out")
    project.export("cldf", tmp_path / "out", pairs=[("FIRE", "WOOD")])
    (tmp_path / "out" / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt: it exists"):
        project.export("cldf", tmp_path / "out")
    assert len(read_rows(tmp_path / "out" / "parameters.csv")) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_user_file_with_cldf_table_name_is_not_overwritten(project, tmp_path):
    (tmp_path / "languages.csv").write_text("mine")
    with pytest.raises(InputError, match=r"languages\.csv: it exists"):
        project.export("cldf", tmp_path)
    assert (tmp_path / "languages.csv").read_text() == "mine"


def test_vector_export_has_a_row_per_synset_or_word(project, tmp_path):
    def export_rows(**options):
        project.export("vectors", tmp_path / "vectors.txt", **options)
        return pd.read_csv(tmp_path / "vectors.txt", sep=" ", skiprows=1, header=None, index_col=0)

    model = project.models.get()
    np.testing.assert_allclose(export_rows(), model.matrix, atol=1e-6)
    assert len(export_rows(datasets=["more"])) == 2
    assert export_rows(language="Wiradjuri").index.tolist() == ["wii_ny"]


def test_neo4j_import_files_contain_edges(project, tmp_path):
    project.export("neo4j-import", tmp_path / "neo4j")
    assert any("дерево".encode() in path.read_bytes() for path in (tmp_path / "neo4j").iterdir())


@pytest.mark.parametrize(
    ("what", "name", "options", "message"),
    [
        ("trees", "x.csv", {}, "Choose one of edges, pairs"),
        ("edges", "x.doc", {}, "Use .csv or .tsv"),
        ("edges", ".", {}, "this is a directory"),
        ("edges", f"{__file__}/x.csv", {}, "not a writable directory"),
        ("nodes", "x.csv", {"model": "syn2vec"}, "`model=` does not apply"),
        ("edges", "x.csv", {"language": "fi", "min_families": 2}, "would leave no pair"),
        ("cldf", "x", {"pairs": ["TREE"]}, "like TREE=WOOD"),
        ("cldf", "x.json", {}, "a directory or a .zip"),
    ],
)
def test_invalid_export_request_writes_nothing(project, tmp_path, what, name, options, message):
    with pytest.raises(InputError, match=message):
        project.export(what, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_cli_export_and_cite(project, tmp_path, cli):
    project_option = ["--project", project.path]
    result = cli("export", "edges", "e.csv", "--dataset", "more", *project_option, cwd=tmp_path)
    assert (result.returncode, len(read_rows(tmp_path / "e.csv"))) == (0, 1)
    references = cli("cite", *project_option).stdout
    assert references.startswith("field\nLicence: not stated\n\nmore\n")
    assert "Syn2Vec: Synset Colexification Graphs" in references


def test_unclassified_languages_count_as_one_family_in_every_export(tmp_path):
    rows = ["language,concepticon_id,form", "Qqqa,906,puu", "Qqqa,1803,puu"]
    (tmp_path / "field.csv").write_text("\n".join(rows))
    project = Project(tmp_path / "project")
    project.ingest(tmp_path / "field.csv")
    names = {"pairs": "pairs.csv", "edges": "edges.csv", "graph": "graph.gexf", "cldf": "cldf.zip"}
    for what, name in names.items():
        assert project.export(what, tmp_path / name, min_families=1)["rows"].item() == 1
