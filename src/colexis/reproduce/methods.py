"""Every method of the paper's Table 1, run on monolingual benchmarks."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from colexis import progress
from colexis.embed.baselines import bert
from colexis.embed.baselines.ares import read_ares
from colexis.embed.baselines.bert import MULTILINGUAL_ENCODER, PAPER_ENCODERS, BertEncoder
from colexis.embed.baselines.contexts import find_contexts
from colexis.embed.baselines.fusion import fuse_vectors
from colexis.embed.baselines.maxsim import compute_maxsim
from colexis.embed.baselines.static import WordVectors
from colexis.embed.space import SynsetSpace, compute_row_cosines
from colexis.errors import InputError
from colexis.evaluate.benchmarks import Benchmark
from colexis.evaluate.lsim import predict_from_vectors
from colexis.progress import log
from colexis.reproduce.cache import fingerprint_encoder, fingerprint_file
from colexis.reproduce.context import ExperimentContext, list_words
from colexis.reproduce.report import Skipped

COLEX_METHODS = ["cross", "maxsim", "mono"]


class MethodResults(NamedTuple):
    #: Each method's similarity for each pair, NaN if a word is out of vocabulary.
    similarities: dict[str, np.ndarray]
    #: The number of out-of-vocabulary words, for the lexicon and for each method.
    oov_counts: dict[str, int]
    word_count: int
    #: The BERT encoder's name, and the number of words that it encoded in context.
    encoder: str | None
    contextual_count: int


class MethodSuite:
    """The methods that can run with the inputs in `context`."""

    def __init__(self, context: ExperimentContext) -> None:
        self._context = context
        self._load_encoder = lru_cache(1)(BertEncoder)
        static = context.static_name
        # The paper's F means fastText, so other static vectors are labelled S.
        initial = "F" if static == "fastText" else "S"
        self.baselines = [static, "BERT", "ARES"]
        self.fusions = {
            f"C+{initial}": ["cross", static],
            "C+B": ["cross", "BERT"],
            f"B+{initial}": ["BERT", static],
            f"C+{initial}+B": ["cross", static, "BERT"],
        }
        self.names = [*COLEX_METHODS, *self.baselines, *self.fusions]
        self.skipped: list[Skipped] = []

    def evaluate_benchmark(self, benchmark: Benchmark) -> MethodResults:
        """Score `benchmark` with each method that covers its language."""
        context, language, words = self._context, benchmark.language, list_words(benchmark)
        spaces, encoder, contextual_count = self._collect_vectors(benchmark)
        matrices = {name: space.vectors(words) for name, space in spaces.items()}
        scores = {name: predict_from_vectors(benchmark, space) for name, space in spaces.items()}
        scores["maxsim"] = compute_maxsim(context.cross, benchmark.pairs, language)
        for name, components in self.fusions.items():
            if set(components) <= set(matrices):
                fused = fuse_vectors([matrices[component] for component in components])
                scores[name] = _compute_pair_cosines(WordVectors(words, fused), benchmark.pairs)
        known_count = context.lexicon.lookup(words, language)["word"].nunique()
        oov_counts = {"lexicon": len(words) - known_count}
        for name in filter(matrices.__contains__, self.names):
            oov_counts[name] = int(np.isnan(matrices[name][:, 0]).sum())
        return MethodResults(scores, oov_counts, len(words), encoder, contextual_count)

    def score_pairs(self, benchmark: Benchmark) -> pd.DataFrame:
        """Return a column of similarities per method, scoring each pair independently.

        Vectors are therefore not centred, and a fusion's cosine is the mean of its components'.
        """
        context, pairs, language = self._context, benchmark.pairs, benchmark.language
        if context.baselines.vectors and not context.has_static_vectors(language):
            raise InputError(f"`vectors=` has no file for {language}. Add one as {language}=FILE.")
        spaces, encoder, contextual_count = self._collect_vectors(benchmark)
        if encoder:
            log.info("BERT is %s, with %d words encoded in context.", encoder, contextual_count)
        scores = {name: _compute_pair_cosines(space, pairs) for name, space in spaces.items()}
        scores["maxsim"] = compute_maxsim(context.cross, pairs, language)
        for name, components in self.fusions.items():
            if set(components) <= set(spaces):
                scores[name] = np.mean([scores[method] for method in components], axis=0).round(6)
        columns = {name: scores[name] for name in self.names if name in scores}
        return pairs[["word1", "word2"]].assign(**columns)

    def _collect_vectors(
        self, benchmark: Benchmark
    ) -> tuple[dict[str, WordVectors], str | None, int]:
        """Return each method's vectors, the encoder's name and its count of words in context."""
        context, language, words = self._context, benchmark.language, list_words(benchmark)
        # Read the user's files first, so that invalid input fails before any training.
        spaces: dict[str, WordVectors] = {}
        if context.has_static_vectors(language):
            spaces[context.static_name] = context.load_static_vectors(language)
        encoder, contextual_count = None, 0
        if context.baselines.bert:
            spaces["BERT"], encoder, contextual_count = self._encode_with_bert(benchmark)
        if self._ares_space:
            spaces["ARES"] = WordVectors(words, self._ares_space.vectors(words, language))
        spaces["cross"] = context.get_cross_vectors(language)
        spaces["mono"] = self._embed_monolingual(language, words)
        return spaces, encoder, contextual_count

    def _embed_monolingual(self, language: str, words: list[str]) -> WordVectors:
        context = self._context
        varieties = context.lexicon.resolve_varieties(language)
        return context.cache.get_or_compute_vectors(
            [context.graph_key, varieties, words],
            lambda: WordVectors(words, context.embed_varieties(varieties).vectors(words, language)),
        )

    @cached_property
    def _ares_space(self) -> SynsetSpace | None:
        """The ARES vectors for all benchmarks, so that the large file is read only once."""
        lexicon, path = self._context.lexicon, self._context.baselines.ares
        if path is None:
            return None
        synsets: set[str] = set()
        for benchmark in self._context.monolingual.values():
            synsets.update(lexicon.lookup(list_words(benchmark), benchmark.language)["synset"])
        return SynsetSpace(*read_ares(path, synsets, lexicon), lexicon)

    def _encode_with_bert(self, benchmark: Benchmark) -> tuple[WordVectors, str, int]:
        baselines, words = self._context.baselines, list_words(benchmark)
        variety = self._context.resolve_variety(benchmark.language)
        if name := baselines.encoders.get(variety) or baselines.encoders.get(None):
            return self._encode_words(name, variety, words)
        if name := PAPER_ENCODERS.get(benchmark.label):
            try:
                return self._encode_words(name, variety, words)
            except bert.EncoderError as error:
                log.warning("%s %s is used instead.", error, MULTILINGUAL_ENCODER)
                remedy = f"Multilingual BERT was used. To insist, give --encoder {variety}={name}."
                self.skipped.append(Skipped(f"the paper's encoder for {benchmark.label}", remedy))
        return self._encode_words(MULTILINGUAL_ENCODER, variety, words)

    def _encode_words(
        self, name: str, variety: str, words: list[str]
    ) -> tuple[WordVectors, str, int]:
        corpus = self._context.baselines.corpora.get(variety)

        def compute_arrays() -> list[np.ndarray]:
            encoder = self._load_encoder(name)
            contexts = {}
            if corpus:
                with progress.track_task(f"Finding sentences in {corpus.name}"):
                    contexts = find_contexts(corpus, words)
            contextual_count = sum(map(bool, contexts.values()))
            return [encoder.encode(words, contexts).vectors(words), np.array(contextual_count)]

        key = [fingerprint_encoder(name), corpus and fingerprint_file(corpus), words]
        matrix, contextual_count = self._context.cache.get_or_compute_arrays(key, compute_arrays)
        return WordVectors(words, matrix), name, int(contextual_count)


def _compute_pair_cosines(space: WordVectors, pairs: pd.DataFrame) -> np.ndarray:
    first, second = (space.vectors(pairs[column].tolist()) for column in ("word1", "word2"))
    return compute_row_cosines(first, second)
