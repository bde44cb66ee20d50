"""`Upload`, `Preview` and the benchmark registry, without a browser."""

import gc
import shutil

import pytest

from colexis import InputError, Project
from colexis.lexicon.ingest_options import IngestOptions
from colexis.preview import Preview, Upload
from colexis.reproduce.report import parse_benchmark_name

CODED_CSV = b"Language,Glottocode,Concept,Form\nVeps,veps1250,TREE,pu\nVeps,veps1250,WOOD,pu\n"


def test_upload_ignores_directories_in_file_name_and_is_deleted_when_collected(
    small_project, tmp_path
):
    preview = Preview(Upload(small_project, "../../../../../mine.csv", CODED_CSV))
    assert [path.parent.name for path in tmp_path.rglob("mine.csv")] == ["upload"]
    assert len(preview.project.evidence("TREE", "WOOD")) == 3
    assert len(small_project.evidence("TREE", "WOOD")) == 2
    del preview
    gc.collect()
    with pytest.raises(InputError, match=r"empty\.bin"):
        Upload(small_project, "empty.bin", b"")
    assert list(small_project.path.glob("cache/previews/*")) == []


def test_language_with_a_code_is_listed_and_its_unmatch_is_saved(small_project):
    preview = Preview(Upload(small_project, "mine.csv", CODED_CSV))
    row = preview.project.matches("mine").iloc[0]
    assert (row["name"], row["match"]) == ("mine-Veps", "veps1250 (Veps)")
    preview.apply_edits({("language", "mine", "mine-Veps"): ""})
    preview.save()
    small_project.rebuild()
    for project in (preview.project, small_project):
        assert project.lexicon.varieties.set_index("id")["glottocode"].isna()["mine-Veps"]


def test_refused_table_keeps_its_cells_until_an_option_repairs_it(small_project):
    upload = Upload(small_project, "notes.csv", b"Concept,Form\nTREE,pu\nWOOD,pu\n")
    assert "no language column" in upload.error
    assert upload.inspection.sheets[0].rows[1].cells == ["TREE", "pu"]
    upload.set_options(IngestOptions(language="Veps"))
    assert upload.error == ""
    assert [column.role for column in upload.inspection.schema.tables[0].columns] == [
        "concept",
        "form",
    ]


def test_added_and_fetched_benchmarks_are_listed_after_the_project_moves(
    small_project, shared, tmp_path, monkeypatch
):
    monkeypatch.setenv("COLEXIS_CACHE", str(tmp_path / "cache"))
    content = b"word1,word2,score\npuu,tuli,1\n"
    assert small_project.benchmarks.add_file("my pairs.csv", content, "Finnish") == "my-pairs"
    with pytest.raises(InputError, match="already has a benchmark 'my-pairs'"):
        small_project.benchmarks.add_file("my pairs.tsv", content, "Finnish")
    small_project.fetch("multisimlex", mirror=shared)
    shutil.copytree(small_project.path, tmp_path / "moved")
    assert Project(tmp_path / "moved").benchmarks.list_arguments() == {
        "simlex-999": {"paths": []},
        "multisimlex": {"paths": [tmp_path / "cache/multisimlex"]},
        "my-pairs": {"paths": [tmp_path / "moved/benchmarks/my-pairs.csv"], "language": "Finnish"},
    }


def test_benchmark_name_does_not_depend_on_which_languages_are_scored():
    description = "multisimlex (eng), multisimlex (fin), cym (not scored) (stamp 12ab)"
    assert parse_benchmark_name(description) == "multisimlex"
