"""File names, JSON keys and hashes on disk must match those of a project stored in this format."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from colexis import Project
from colexis.lexicon import Dataset
from colexis.lexicon.dataset_storage import compute_digest
from colexis.workspace import FORMAT_VERSION

ARCHIVE = Path(__file__).parents[1] / "project" / f"format-{FORMAT_VERSION}.zip"


def read_lexicon_files(project):
    """Map each relative path in the current generation to its JSON content or Parquet schema."""
    directory = project.lexicon.generation.path
    contents = {path: json.loads(path.read_bytes()) for path in directory.rglob("*.json")}
    contents |= {path: pq.read_schema(path) for path in directory.rglob("*.parquet")}
    return {path.relative_to(directory).as_posix(): content for path, content in contents.items()}


def test_dataset_metadata_round_trips_through_fixed_storage_keys(tmp_path):
    dataset = Dataset("field", "wordlist", {}, "Title", "CC0", "Citation", "URL", "field.csv")
    dataset = replace(dataset, dropped={"no form": 2}, needs_matching=True, keep_case=True)
    dataset.save(tmp_path / "field")
    assert json.loads((tmp_path / "field" / "dataset.json").read_bytes()) == {
        "name": "field",
        "kind": "wordlist",
        "title": "Title",
        "licence": "CC0",
        "citation": "Citation",
        "url": "URL",
        "origin": "field.csv",
        "dropped": {"no form": 2},
        "needs_matching": True,
        "keep_case": True,
        "options": {},
        "table_schema": {},
    }
    assert Dataset.load(tmp_path / "field") == dataset


def test_new_project_uses_fixed_storage_keys(tmp_path, wordnet):
    project = Project(tmp_path / "project")
    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    files = read_lexicon_files(project)
    pointer = json.loads((project.path / "colexis.json").read_bytes())
    assert set(pointer) == {"format", "id", "generation"}
    assert set(files["manifest.json"]) == {"stamp", "segments", "overrides"}
    [partition] = files["manifest.json"]["segments"].values()
    assert set(partition) == {"signatures", "rows", "edges", "oversized", "set_aside"}
    [dataset_name] = project.lexicon.datasets["name"]
    record = files[f"datasets/{compute_digest(dataset_name)}/holding.json"]
    assert set(record) == {"checksums", "rows"}
    assert record["rows"] == {"fin": 2}


@pytest.fixture
def stored_project(tmp_path):
    shutil.unpack_archive(ARCHIVE, tmp_path)
    return Project(tmp_path)


def test_rebuild_preserves_stamp_paths_json_and_parquet_schemas(stored_project):
    original_generation = stored_project.lexicon.generation.name
    expected = read_lexicon_files(stored_project)
    stored_project.rebuild()
    assert stored_project.lexicon.generation.name != original_generation
    assert stored_project.lexicon.stamp == expected["manifest.json"]["stamp"]
    assert read_lexicon_files(stored_project) == expected
