"""The enriched model: the weighted graph with WordNet's relations, antonyms and definitions."""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from colexis.embed import weights
from colexis.embed.model_storage import ModelData
from colexis.embed.models.base import ModelSettings, TrainingData
from colexis.embed.models.enriched import encoders, features, oov
from colexis.embed.models.enriched.cache import CachedEncoder
from colexis.embed.models.weighted import WeightedModel
from colexis.embed.space import FloatArray, WordWeights
from colexis.progress import log

#: The weight of each feature block in a cosine. Without glosses, the graph block has weight 1.
_GRAPH_WEIGHT, _DEFINITION_WEIGHT, _LEMMA_WEIGHT, _POLARITY_WEIGHT = 0.5, 1.2, 1.0, 0.8
#: The number of principal axes kept, which halves the search time.
_REDUCED_DIMENSIONS = 512
#: The maximum weight of spelling-based substitutes, relative to the encoder's.
_SPELLING_WEIGHT = 0.4
#: The weight of the encoder's substitutes for a known word, relative to its own senses.
_ENCODER_WEIGHT = 0.7
#: The number of neighbors beyond `limit` that `similar` scores again with the encoder.
_EXTRA_CANDIDATES = 30
_SYNONYM_CACHE_SIZE = 32


class EnrichedModel(WeightedModel):
    """Uses every feature for which the project has data and the dependencies are installed."""

    name = "enriched"
    version = 3
    pos_mismatch_weight = 0.3
    features = (
        *weights.GRAPH_FEATURES,
        *("sense-weights", "dictionaries"),
        *("relations", "antonyms", "glosses", "spelling", "translation", "blending"),
    )

    @classmethod
    def get_unavailable_features(cls) -> tuple[str, ...]:
        return () if encoders.is_installed() else ("glosses", "translation")

    @classmethod
    def train(cls, data: TrainingData, settings: ModelSettings) -> ModelData:
        without = settings.without
        if cls.get_unavailable_features():
            log.info("Training without encoders. Install colexis[encoders] for a better model.")
        nodes = data.lexicon.query_arrow("SELECT id, pos, varieties FROM synsets ORDER BY id")
        vectors = _embed_synsets(data, settings, nodes)
        nonzero = vectors.any(axis=1)
        model_data: ModelData = {"synsets": nodes.filter(nonzero), "vectors": vectors[nonzero]}
        encoder = encoders.WordEncoder()
        if "translation" not in without and (
            anchors := oov.select_anchor_words(data.lexicon, encoder)
        ):
            anchor_vectors = CachedEncoder(encoder, data.cache_directory)(anchors)
            model_data["anchors"] = pa.table({"word": anchors})
            model_data["anchor-vectors"] = anchor_vectors.astype(np.float16)
        return model_data

    def _compute_weights(self, words: pd.Index, language: str) -> WordWeights:
        """Add the senses of substitutes: by the encoder, and for unknown words by spelling.

        An unknown word has the route `lemma`, `parts`, `script` or `encoder`.
        """
        matrix, routes = super()._compute_weights(words, language)
        total = WordWeights(self._normalize_weights(matrix, 1 / _ENCODER_WEIGHT), routes)
        is_valid = np.array([any(map(str.isalnum, w)) and "\0" not in w for w in words], bool)
        is_unknown = is_valid & pd.isna(routes)
        if is_unknown.any() and self.uses_feature("spelling"):
            matches = self._spelling_matcher(words[is_unknown].tolist(), language)
            coverage = matches.groupby("word")["share"].transform("sum")
            matches["share"] *= coverage * _SPELLING_WEIGHT
            total = total.add(self._sum_substitutes(matches, words, super()._compute_weights))
        is_encoded = is_valid if self.uses_feature("blending") else is_unknown
        if is_encoded.any() and self._encoder_matcher:
            matches = self._encoder_matcher(words[is_encoded].tolist())
            unattested = matches[matches["word"].isin(words[pd.isna(total.routes)])]
            matches = matches[~matches["word"].isin(self._find_non_words(unattested, language))]
            total = total.add(self._sum_substitutes(matches, words, self._look_up_weights))
        return total

    def _look_up_translations(self, words: pd.Index, language: str) -> WordWeights:
        """Also look up the lemmas of inflected translations, such as *seeks*."""
        known = self._look_up_weights(words, language)
        is_unknown = pd.isna(known.routes)
        if not (is_unknown.any() and self.uses_feature("spelling")):
            return known
        matches = self._spelling_matcher(words[is_unknown].tolist(), language)
        # A longer match is another word: *this* is not a form of *thistle*.
        is_shorter = matches["substitute"].map(len) < matches["word"].map(len)
        lemmas = matches[is_shorter & (matches["route"] == "lemma")]
        return known.add(self._sum_substitutes(lemmas, words, self._look_up_weights))

    def similar(
        self, word: str, language: str, to: str | None = None, limit: int = 10
    ) -> pd.DataFrame:
        """Find candidates by their own senses, then rank them by their `score`.

        Encoding a whole vocabulary would take minutes.
        """
        if not (self.uses_feature("blending") and self._encoder_matcher):
            return super().similar(word, language, to, limit)
        candidates = super().similar(word, language, to, limit + _EXTRA_CANDIDATES)
        scores = self.score([(word, other) for other in candidates["word"]], language, to)
        candidates["similarity"] = scores["similarity"].to_numpy()
        ranked = candidates.sort_values("similarity", ascending=False, kind="stable")
        return ranked.head(limit).reset_index(drop=True)

    def _find_non_words(self, matches: pd.DataFrame, language: str) -> list[str]:
        """Return the words of the encoder's `matches` that are unlikely to be in `language`."""
        return [
            str(word)
            for word, cosine in matches.groupby("word")["cosine"].max().items()
            if not self._spelling_matcher.is_plausible(str(word), language, cosine)
        ]

    def _weight_senses(self, matches: pd.DataFrame) -> pd.DataFrame:
        """Also weight each sense by its frequency in WordNet's tagged corpus, and divide it among
        the variety's words for the synset."""
        senses = super()._weight_senses(matches)
        if not self.uses_feature("sense-weights"):
            return senses
        rows, synonym_counts = self._get_rows(senses["synset"]), np.ones(len(senses))
        for variety in senses["language"].unique():
            is_selected = (senses["language"] == variety).to_numpy()
            synonym_counts[is_selected] = self._get_synonym_counts(variety)[rows[is_selected]]
        scales = np.sqrt((1 + senses["frequency"]) / synonym_counts)
        return senses.assign(weight=senses["weight"] * scales)

    @cached_property
    def _get_synonym_counts(self) -> Callable[[str], FloatArray]:
        return lru_cache(_SYNONYM_CACHE_SIZE)(self._count_synonyms)

    def _count_synonyms(self, variety: str) -> FloatArray:
        """Return the number of words of `variety` for each synset, or 1 if it has none."""
        counts = self.lexicon.sql(
            """SELECT synset, count(DISTINCT loose) AS word_count FROM senses
            WHERE language = $variety GROUP BY synset""",
            {"variety": variety},
        ).set_index("synset")["word_count"]
        return counts.reindex(self.synsets, fill_value=1).to_numpy(np.float32)

    def _list_headwords(self, variety: str) -> list[str]:
        index = self._get_translation_index(tuple(self.lexicon.resolve_varieties(variety)))
        return index.list_headwords()["loose"].tolist() if index else []

    @cached_property
    def _spelling_matcher(self) -> oov.SpellingMatcher:
        return oov.SpellingMatcher(self.lexicon, self._list_headwords)

    @cached_property
    def _encoder_matcher(self) -> oov.EncoderMatcher | None:
        has_anchors = (self.artifact.directory / "anchors.parquet").exists()
        if not (has_anchors and self.uses_feature("translation") and encoders.is_installed()):
            return None
        return oov.EncoderMatcher(
            CachedEncoder(encoders.WordEncoder(), self.cache_directory),
            self.artifact.read_table("anchors")["word"].to_pylist(),
            self.artifact.read_array("anchor-vectors").astype(np.float32),
        )


def _embed_synsets(data: TrainingData, settings: ModelSettings, nodes: pa.Table) -> FloatArray:
    """Concatenate the weighted feature blocks, and project them on their principal axes."""
    lexicon, without, seed = data.lexicon, settings.without, settings.seed
    synsets = pd.Index(nodes["id"].to_pandas())
    graph = weights.build_full_graph(data.load_edges(), lexicon, synsets, without)
    # Antonyms often share a stem, so partial edges do not smooth the other blocks.
    partial = graph * 0
    if "partial" not in without:
        partial = weights.build_partial_graph(lexicon, synsets)
    if "relations" not in without:
        graph += features.build_relation_matrix(lexicon, synsets, features.RELATION_WEIGHTS)
    antonym_weights = {"antonym": float("antonyms" not in without)}
    antonyms = features.build_relation_matrix(lexicon, synsets, antonym_weights)
    antonyms.eliminate_zeros()
    graph, partial = (edges - edges.multiply(antonyms) for edges in (graph, partial))
    iterations = "smoothing" not in without
    embedded = weights.embed_weighted_graph(graph + partial, settings.dimensions, seed)
    graph_weight = 1.0 if "glosses" in without else _GRAPH_WEIGHT
    blocks = [(graph_weight, weights.smooth_vectors(embedded, graph + partial, iterations))]
    if antonyms.nnz:
        blocks.append((_POLARITY_WEIGHT, features.compute_polarity_vectors(antonyms, graph, seed)))
    if "glosses" not in without:
        encoded = features.encode_glosses(lexicon)
        for weight, block in zip((_DEFINITION_WEIGHT, _LEMMA_WEIGHT), encoded, strict=True):
            blocks.append((weight, weights.smooth_vectors(block, graph, iterations)))
    scaled = [weight**0.5 * weights.center_by_pos(x, nodes, without) for weight, x in blocks]
    vectors = np.hstack(scaled)
    if vectors.shape[1] > (dimensions := max(_REDUCED_DIMENSIONS, settings.dimensions)):
        weighted = vectors * np.sqrt(weights.get_variety_counts(nodes))[:, None]
        vectors = vectors @ features.compute_principal_axes(weighted, dimensions)[1]
    return weights.normalize_or_zero(vectors)
