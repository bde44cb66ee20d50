"""The Syn2Vec model of Harvill et al. (2022)."""

import pyarrow as pa

from colexis.embed.graph_embedding import embed_graph
from colexis.embed.model_storage import ModelData
from colexis.embed.models.base import Model, ModelSettings, TrainingData


class Syn2VecModel(Model):
    """ProNE on the unweighted graph. A word's vector is the sum of its synset vectors."""

    name = "syn2vec"

    @classmethod
    def train(cls, data: TrainingData, settings: ModelSettings) -> ModelData:
        space = embed_graph(data.load_edges(), data.lexicon, settings.dimensions, settings.seed)
        return {"synsets": pa.table({"id": space.synsets}), "vectors": space.matrix}
