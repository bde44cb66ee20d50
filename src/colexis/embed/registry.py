"""Loading, training and status of a project's models."""

import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from colexis import progress
from colexis.embed.model_storage import ModelArtifact, ModelMetadata, find_artifact, save_model
from colexis.embed.models.base import Model, ModelSettings, TrainingData
from colexis.embed.models.enriched.model import EnrichedModel
from colexis.embed.models.syn2vec import Syn2VecModel
from colexis.embed.models.weighted import WeightedModel
from colexis.errors import InputError
from colexis.lexicon import Lexicon
from colexis.store.edges import EdgeList
from colexis.workspace import Workspace

MODEL_CLASSES: dict[str, type[Model]] = {
    cls.name: cls for cls in (Syn2VecModel, WeightedModel, EnrichedModel)
}
#: The number of restricted lexicons whose models are cached, on disk and in memory.
MAX_CACHED_SUBSETS = 8

_STATUS_COLUMNS = [
    *("model", "state", "default", "synsets", "dimensions", "seed", "without"),
    *("seconds", "stamp"),
]


class ModelRegistry:
    """A project's models. A method's `lexicon` selects those of a restricted lexicon instead."""

    def __init__(
        self,
        workspace: Workspace,
        get_lexicon: Callable[[], Lexicon],
        export_edges: Callable[[], EdgeList],
    ) -> None:
        self._workspace = workspace
        self._get_lexicon = get_lexicon
        self._export_edges = export_edges
        self._loaded: dict[Path, Model] = {}
        self._has_relations: dict[str, bool] = {}

    @property
    def default_name(self) -> str:
        """`enriched` if it is trained or the project has WordNet relations, else `weighted`."""
        lexicon = self._get_lexicon()
        if lexicon.stamp not in self._has_relations:
            row_count = len(lexicon.query_arrow("FROM relations LIMIT 1"))
            self._has_relations = {lexicon.stamp: row_count > 0}
        if self._find_artifact(EnrichedModel.name) or self._has_relations.get(lexicon.stamp):
            return EnrichedModel.name
        return WeightedModel.name

    def get(self, name: str | None = None, lexicon: Lexicon | None = None) -> Model:
        """Return the model `name`, training it first if it is missing or stale."""
        name = self._resolve_name(name)
        if model := self.load_if_current(name, lexicon):
            return model
        with self._workspace.lock("models"):
            if model := self.load_if_current(name, lexicon):
                return model
            if self._find_artifact(name, lexicon):
                progress.log.info("The %s model is out of date. Training it again.", name)
            else:
                progress.log.info("Training the %s model, which is saved for reuse.", name)
            return self._train(name, self.get_settings(name), lexicon)

    def load_if_current(
        self, name: str | None = None, lexicon: Lexicon | None = None
    ) -> Model | None:
        """Return the model `name`, or None if it needs training."""
        name, lexicon = self._resolve_name(name), lexicon or self._get_lexicon()
        artifact = self._find_artifact(name, lexicon)
        if artifact is None or artifact.metadata.get("stamp") != lexicon.stamp:
            return None
        if artifact.metadata.get("version", 1) != MODEL_CLASSES[name].version:
            return None
        # A model trained before the encoders were installed is stale.
        unavailable = MODEL_CLASSES[name].get_unavailable_features()
        accepted = {*self.get_settings(name).without, *unavailable}
        if not accepted.issuperset(artifact.metadata.get("lacks", [])):
            return None
        model = self._loaded.get(artifact.directory.parent)
        if model and model.artifact == artifact and model.lexicon is lexicon:
            return model
        try:
            return self._load(name, artifact, lexicon)
        except OSError, ValueError, EOFError:
            # The files are corrupt, or another process has just replaced them.
            return None

    def train(self, name: str, settings: ModelSettings) -> Model:
        """Train the model `name` with `settings`, replacing the stored version."""
        name = self._resolve_name(name)
        features = MODEL_CLASSES[name].features
        if unknown := [feature for feature in settings.without if feature not in features]:
            remedy = f"Choose from {', '.join(features)}." if features else "Omit `without=`."
            raise InputError(f"The {name} model has no feature {unknown[0]!r}. {remedy}")
        self._get_lexicon()  # Fails on an empty project, before the lock creates any file.
        with self._workspace.lock("models"):
            return self._train(name, settings, None)

    def get_settings(self, name: str) -> ModelSettings:
        """Return the settings that the model `name` was last trained with, or the defaults."""
        artifact = self._find_artifact(self._resolve_name(name))
        return _parse_settings(artifact.metadata if artifact else {})

    def get_status(self) -> pd.DataFrame:
        """Return one row per model. Its `state` is `trained`, `stale` or `not trained`."""
        rows, default = [], self.default_name
        for name in MODEL_CLASSES:
            row = {"model": name, "state": "not trained", "default": name == default}
            if artifact := self._find_artifact(name):
                row = {**artifact.metadata, **artifact.metadata.get("settings", {}), **row}
                row["state"] = "trained" if self.load_if_current(name) else "stale"
                row["without"] = " ".join(artifact.metadata.get("lacks", []))
            rows.append(row)
        dtypes = dict.fromkeys(["synsets", "dimensions", "seed"], "Int64")
        return pd.DataFrame(rows, columns=_STATUS_COLUMNS).astype(dtypes)

    def _resolve_name(self, name: str | None) -> str:
        resolved = self.default_name if name is None else name.strip().lower()
        if resolved not in MODEL_CLASSES:
            raise InputError(f"There is no model {name!r}. Choose from {', '.join(MODEL_CLASSES)}.")
        return resolved

    def _get_directory(self, name: str, lexicon: Lexicon | None) -> Path:
        root = self._workspace.get_directory("models")
        if lexicon and _is_subset(lexicon):
            return root / "parts" / lexicon.stamp / name
        return root / name

    def _find_artifact(self, name: str, lexicon: Lexicon | None = None) -> ModelArtifact | None:
        return find_artifact(self._get_directory(name, lexicon))

    def _train(self, name: str, settings: ModelSettings, lexicon: Lexicon | None) -> Model:
        # Read before the export, so that a build in between makes the model stale.
        lexicon, model_class = lexicon or self._get_lexicon(), MODEL_CLASSES[name]
        load = (
            partial(EdgeList.from_lexicon, lexicon) if _is_subset(lexicon) else self._export_edges
        )
        start = time.perf_counter()
        inputs = TrainingData(lexicon, load, self._workspace.get_directory("cache"))
        omitted = sorted({*settings.without, *model_class.get_unavailable_features()})
        data = model_class.train(inputs, replace(settings, without=omitted))
        dimensions, seed, without = settings.dimensions, settings.seed, list(settings.without)
        metadata: ModelMetadata = {
            "stamp": lexicon.stamp,
            "settings": {"dimensions": dimensions, "seed": seed, "without": without},
            "lacks": omitted,
            "version": model_class.version,
            "synsets": len(data["synsets"]),
            "seconds": round(time.perf_counter() - start, 1),
        }
        artifact = save_model(self._get_directory(name, lexicon), metadata, data)
        self._evict_old_subsets()
        return self._load(name, artifact, lexicon)

    def _load(self, name: str, artifact: ModelArtifact, lexicon: Lexicon) -> Model:
        settings, cache = _parse_settings(artifact.metadata), self._workspace.get_directory("cache")
        model = MODEL_CLASSES[name](artifact, settings, lexicon, cache)
        existing = {path: other for path, other in self._loaded.items() if path.exists()}
        self._loaded = existing | {artifact.directory.parent: model}
        return model

    def _evict_old_subsets(self) -> None:
        subsets = self._workspace.get_directory("models").glob("parts/*")
        for path in sorted(subsets, key=lambda path: path.stat().st_mtime)[:-MAX_CACHED_SUBSETS]:
            shutil.rmtree(path, ignore_errors=True)


def _is_subset(lexicon: Lexicon) -> bool:
    return lexicon.stamp != lexicon.generation.stamp


def _parse_settings(metadata: ModelMetadata) -> ModelSettings:
    if stored := metadata.get("settings"):
        return ModelSettings(stored["dimensions"], stored["seed"], stored["without"])
    return ModelSettings()
