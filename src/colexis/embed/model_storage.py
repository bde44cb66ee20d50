"""Storage of trained models: one directory of arrays, tables and JSON metadata per version."""

import shutil
import time
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, cast

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from colexis.errors import FileError
from colexis.workspace import read_json, replace_atomically, write_json

#: A model's arrays and tables, by file name without the suffix.
type ModelData = dict[str, np.ndarray | pa.Table]


class ModelMetadata(TypedDict, total=False):
    """The storage keys of model.json. Renaming one requires a migration."""

    stamp: str  # Fingerprint of the lexicon at training time.
    settings: dict[str, Any]  # With the keys dimensions, seed and without.
    lacks: list[str]  # Features omitted by the user or unavailable at training time.
    version: int  # `Model.version` at training time. 1 if absent.
    synsets: int
    seconds: float


class ModelArtifact(NamedTuple):
    """An immutable model directory and its metadata."""

    directory: Path
    metadata: ModelMetadata

    def read_array(self, name: str) -> np.ndarray:
        path = self.directory / f"{name}.npy"
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))

    def read_table(self, name: str) -> pa.Table:
        with (self.directory / f"{name}.parquet").open("rb") as stream:
            return pq.read_table(stream)


def find_artifact(model_directory: Path) -> ModelArtifact | None:
    """Return the latest version in `model_directory` that has readable metadata, if any."""
    for version in sorted(model_directory.glob("[0-9]*"), reverse=True):
        try:
            return ModelArtifact(version, cast(ModelMetadata, read_json(version / "model.json")))
        except FileError:
            continue
    return None


def save_model(model_directory: Path, metadata: ModelMetadata, data: ModelData) -> ModelArtifact:
    """Atomically write a new version to `model_directory`, then delete the previous ones."""
    previous_versions = list(model_directory.glob("[0-9]*"))
    version = model_directory / str(time.time_ns())
    with replace_atomically(version) as temporary:
        temporary.mkdir()
        for name, content in data.items():
            if isinstance(content, np.ndarray):
                np.save(temporary / f"{name}.npy", content, allow_pickle=False)
            else:
                with (temporary / f"{name}.parquet").open("wb") as stream:
                    pq.write_table(content, stream)
        write_json(temporary / "model.json", dict(metadata))
    for path in previous_versions:
        shutil.rmtree(path, ignore_errors=True)
    return ModelArtifact(version, metadata)
