"""The weighted model: colexification only, with edges and senses weighted by evidence."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from colexis.embed import weights
from colexis.embed.model_storage import ModelData
from colexis.embed.models.base import Model, ModelSettings, TrainingData
from colexis.embed.space import WordWeights
from colexis.embed.translations import TranslationIndex

#: The weight of a word's dictionary translations, relative to its senses in the lexicon.
_DICTIONARY_WEIGHT = 0.5
_INDEX_CACHE_SIZE = 16


class WeightedModel(Model):
    """ProNE on the weighted graph. A word's vector is a weighted sum of its synset vectors."""

    name = "weighted"
    version = 2
    features: ClassVar[tuple[str, ...]] = (
        *weights.GRAPH_FEATURES,
        *("shrinkage", "sense-weights", "dictionaries"),
    )
    uses_pos = True

    @classmethod
    def train(cls, data: TrainingData, settings: ModelSettings) -> ModelData:
        lexicon, without = data.lexicon, settings.without
        nodes = lexicon.query_arrow("SELECT id, pos, varieties FROM synsets ORDER BY id")
        synsets = pd.Index(nodes["id"].to_pandas())
        graph = weights.build_full_graph(data.load_edges(), lexicon, synsets, without)
        if "partial" not in without:
            graph += weights.build_partial_graph(lexicon, synsets)
        connected = np.flatnonzero(graph.sum(axis=1))
        graph, nodes = graph[connected][:, connected], nodes.take(connected)
        vectors = weights.embed_weighted_graph(graph, settings.dimensions, settings.seed)
        vectors = weights.smooth_vectors(vectors, graph, iterations="smoothing" not in without)
        vectors = weights.center_by_pos(vectors, nodes, without)
        if "shrinkage" not in without:
            vectors = weights.shrink_similarities(vectors, graph, settings.seed)
        return {"synsets": nodes, "vectors": vectors}

    def _compute_weights(self, words: pd.Index, language: str) -> WordWeights:
        varieties = tuple(self.lexicon.resolve_varieties(language))
        return self._add_translations(self._look_up_weights(words, language), words, varieties)

    def _add_translations(
        self, known: WordWeights, words: pd.Index, varieties: tuple[str, ...]
    ) -> WordWeights:
        """Add the senses of the translations of `words`, with the route `dictionary`."""
        if not (index := self._get_translation_index(varieties)):
            return known
        translations = index.find_translations(words.tolist()).assign(route="dictionary")
        matrix, routes = self._sum_substitutes(translations, words, self._look_up_translations)
        translated = WordWeights(self._normalize_weights(matrix, _DICTIONARY_WEIGHT), routes)
        return WordWeights(self._normalize_weights(known.matrix), known.routes).add(translated)

    def _look_up_translations(self, words: pd.Index, language: str) -> WordWeights:
        """Return the weights of `words`, which a dictionary gives as translations."""
        return self._look_up_weights(words, language)

    def _extend_vocabulary(
        self, words: pd.DataFrame, weights: sparse.csr_array, varieties: tuple[str, ...]
    ) -> tuple[pd.DataFrame, sparse.csr_array]:
        if not (index := self._get_translation_index(varieties)):
            return words, weights
        headwords = index.list_headwords().assign(language=varieties[0])
        is_new = ~headwords["loose"].isin(words["loose"]) & ~headwords["word"].isin(words["word"])
        words = pd.concat([words, headwords[is_new]], ignore_index=True)
        weights.resize(len(words), weights.shape[1])
        known = WordWeights(weights, np.full(len(words), None, object))
        forms = pd.Index(words["word"], dtype=object)
        weights = self._add_translations(known, forms, varieties).matrix
        has_senses = np.diff(weights.indptr) > 0
        return words[has_senses].reset_index(drop=True), weights[has_senses]

    def _sum_substitutes(
        self,
        substitutes: pd.DataFrame,
        words: pd.Index,
        compute_weights: Callable[[pd.Index, str], WordWeights],
    ) -> WordWeights:
        """Return for each of `words` the sum of its substitutes' unit vectors, times their shares.

        `substitutes` has the columns word, substitute, language, share, route and optionally pos.
        """
        total = sparse.csr_array((len(words), len(self.synsets)), dtype=np.float32)
        routes = np.full(len(words), None, object)
        for language, table in substitutes.groupby("language"):
            rows = words.get_indexer(table["word"].astype(object))
            columns, distinct = pd.Index(table["substitute"], dtype=object).factorize()
            senses = self._normalize_weights(compute_weights(distinct, str(language)).matrix)
            if "pos" in table:
                senses = self._apply_pos(senses[columns], table["pos"].tolist())
                columns = np.arange(len(table))
            shares = table["share"].to_numpy(np.float32), (rows, columns)
            total += sparse.csr_array(shares, (len(words), senses.shape[0])) @ senses
            routes[rows] = table["route"].to_numpy(object)
        routes[np.diff(total.indptr) == 0] = None
        return WordWeights(total, routes)

    @cached_property
    def _get_translation_index(self) -> Callable[[tuple[str, ...]], TranslationIndex | None]:
        kinds = self.lexicon.datasets["kind"]
        is_enabled = self.uses_feature("dictionaries") and "dictionary" in set(kinds)
        return lru_cache(_INDEX_CACHE_SIZE)(
            lambda varieties: TranslationIndex(self.lexicon, varieties) if is_enabled else None
        )

    def _weight_senses(self, matches: pd.DataFrame) -> pd.DataFrame:
        """Weight each sense by its dataset count and the square root of its variety count."""
        senses = super()._weight_senses(matches)
        if not self.uses_feature("sense-weights"):
            return senses
        varieties = self.nodes["varieties"].to_numpy()[self._get_rows(senses["synset"])]
        return senses.assign(weight=senses["datasets"] * np.sqrt(varieties))
