"""The abstract base class of the models, with their settings and training inputs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

import pandas as pd

from colexis.embed.graph_embedding import DEFAULT_DIMENSIONS
from colexis.embed.model_storage import ModelArtifact, ModelData
from colexis.embed.space import SynsetSpace
from colexis.lexicon import Lexicon
from colexis.store.edges import EdgeList


@dataclass(frozen=True)
class ModelSettings:
    """User-chosen training settings, reused on retraining. `without` lists features to omit."""

    dimensions: int = DEFAULT_DIMENSIONS
    seed: int = 0
    without: Sequence[str] = ()


class TrainingData(NamedTuple):
    lexicon: Lexicon
    load_edges: Callable[[], EdgeList]
    cache_directory: Path


class Model(SynsetSpace, ABC):
    """A trained synset space, loaded from `artifact`."""

    name: ClassVar[str]
    #: Incremented when training changes, which makes stored models stale.
    version: ClassVar[int] = 1
    #: The valid values of `ModelSettings.without`.
    features: ClassVar[tuple[str, ...]] = ()
    uses_pos: ClassVar[bool] = False

    def __init__(
        self, artifact: ModelArtifact, settings: ModelSettings, lexicon: Lexicon, cache: Path
    ) -> None:
        self.artifact = artifact
        self.settings = settings
        self.cache_directory = cache
        self.nodes = artifact.read_table("synsets").to_pandas()
        super().__init__(self.nodes["id"], artifact.read_array("vectors"), lexicon)

    @classmethod
    @abstractmethod
    def train(cls, data: TrainingData, settings: ModelSettings) -> ModelData:
        """Return the arrays and tables to store, including `synsets` and `vectors`."""

    @classmethod
    def get_unavailable_features(cls) -> tuple[str, ...]:
        """Return the features whose optional dependencies are not installed."""
        return ()

    def uses_feature(self, feature: str) -> bool:
        return feature in self.features and feature not in self.settings.without

    def _get_synset_pos(self) -> pd.Series | None:
        return self.nodes["pos"] if self.uses_pos else None
