"""The inputs shared by the experiments: the lexicon, the benchmarks and the baselines' files."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from colexis.embed.baselines.files import infer_vectors_name
from colexis.embed.baselines.static import FREQUENT_WORDS, WordVectors, read_vectors
from colexis.embed.baselines.vecmap import lookup_vocabulary_senses
from colexis.embed.graph_embedding import embed_graph
from colexis.embed.models.base import ModelSettings
from colexis.embed.registry import ModelRegistry
from colexis.embed.space import SynsetSpace
from colexis.errors import InputError
from colexis.evaluate.benchmarks import Benchmark
from colexis.lexicon import Lexicon
from colexis.lexicon.dataset_storage import compute_digest
from colexis.reproduce.cache import ArrayCache, fingerprint_file
from colexis.reproduce.inputs import BaselineInputs
from colexis.reproduce.published_results import LANGUAGES
from colexis.reproduce.report import Report, Skipped
from colexis.store.edges import EdgeList

#: Benchmarks by display name.
type Benchmarks = dict[str, Benchmark]


class ExperimentContext:
    """One run's inputs. Every graph is embedded with the settings of the project's syn2vec."""

    def __init__(
        self,
        lexicon: Lexicon,
        models: ModelRegistry,
        benchmarks: Sequence[Benchmark],
        baselines: BaselineInputs,
        cache: ArrayCache,
    ) -> None:
        self.lexicon = lexicon
        self.baselines = baselines
        self.cache = cache
        self.settings: ModelSettings = models.get_settings("syn2vec")
        self.static_name = infer_vectors_name(baselines.vectors.values())
        self._models = models
        self._cross_vectors: dict[str, WordVectors] = {}
        self.monolingual: Benchmarks = {}
        self.crosslingual: Benchmarks = {}
        #: The benchmarks that cannot be scored, keyed by whether they are cross-lingual.
        self.unusable: dict[bool, list[Skipped]] = {False: [], True: []}
        self._index_benchmarks(benchmarks)

    @cached_property
    def cross(self) -> SynsetSpace:
        """The synset space of the graph of all languages."""
        return self._models.get("syn2vec", self.lexicon)

    @property
    def headline(self) -> Benchmarks:
        """The benchmarks that means are computed over: the paper's if present, or else all."""
        published = {
            name: benchmark
            for name, benchmark in self.monolingual.items()
            if benchmark.dataset == "multisimlex" and benchmark.label in LANGUAGES
        }
        return published or self.monolingual

    @property
    def graph_key(self) -> list[object]:
        """The cache key prefix of every graph embedding."""
        return [self.lexicon.stamp, self.settings.dimensions, self.settings.seed]

    def check_benchmarks(self, report: Report, crosslingual: bool = False) -> bool:
        """Return whether there are benchmarks to score, and add omissions to `report.skipped`."""
        report.skipped += self.unusable[crosslingual]
        benchmarks = self.crosslingual if crosslingual else self.monolingual
        kind = "two languages, such as its cross-lingual folder" if crosslingual else "one language"
        if not benchmarks and not self.unusable[crosslingual]:
            report.skipped.append(Skipped(report.title, f"Give Multi-SimLex, or pairs in {kind}."))
        return bool(benchmarks)

    def resolve_variety(self, language: str) -> str:
        """Return the variety ID that keys `language` in `baselines`."""
        return self.lexicon.resolve_varieties(language)[0]

    def embed_varieties(self, varieties: Collection[str]) -> SynsetSpace:
        """Embed the graph of `varieties`. Words are still looked up in the full lexicon."""
        edges = EdgeList.from_lexicon(self.lexicon.restrict(varieties=varieties))
        if not edges:
            matrix = np.empty((0, self.settings.dimensions), np.float32)
            return SynsetSpace([], matrix, self.lexicon)
        return embed_graph(edges, self.lexicon, self.settings.dimensions, self.settings.seed)

    def count_pairs(self, varieties: Collection[str]) -> int:
        """Count the distinct synset pairs that `varieties` colexify."""
        count = self.lexicon.sql(
            """SELECT count(*) FROM (SELECT DISTINCT source, target FROM edges
            WHERE language IN (SELECT unnest($varieties::TEXT[])))""",
            {"varieties": list(varieties)},
        )
        return int(count.iloc[0, 0])

    def get_test_words(self, language: str) -> list[str]:
        """Return the words of `language` in all benchmarks."""
        return self._test_words.get(self.resolve_variety(language), [])

    def get_cross_vectors(self, language: str) -> WordVectors:
        """Return the vectors of the test words of `language` in the `cross` space."""
        if language not in self._cross_vectors:
            words = self.get_test_words(language)
            self._cross_vectors[language] = WordVectors(words, self.cross.vectors(words, language))
        return self._cross_vectors[language]

    def has_static_vectors(self, language: str) -> bool:
        return self.resolve_variety(language) in self.baselines.vectors

    def load_static_vectors(self, language: str) -> WordVectors:
        """Return the static vectors of the frequent words and test words of `language`."""
        path = self.baselines.vectors[self.resolve_variety(language)]
        words = self.get_test_words(language)
        return self.cache.get_or_compute_vectors(
            [fingerprint_file(path), words], lambda: read_vectors(path, words, FREQUENT_WORDS)
        )

    def lookup_training_senses(self, language: str) -> pd.DataFrame:
        """Return the senses of the static vocabulary of `language`, without its test words."""
        static, test_words = self.load_static_vectors(language), self.get_test_words(language)
        return lookup_vocabulary_senses(static, language, self.lexicon, test_words)

    @cached_property
    def _test_words(self) -> dict[str, list[str]]:
        words_by_variety: dict[str, set[str]] = {}
        for benchmark in [*self.monolingual.values(), *self.crosslingual.values()]:
            for language, column in zip(benchmark.languages, ("word1", "word2"), strict=True):
                words = words_by_variety.setdefault(self.resolve_variety(language), set())
                words.update(benchmark.pairs[column].tolist())
        return {variety: sorted(words) for variety, words in words_by_variety.items()}

    def _index_benchmarks(self, benchmarks: Sequence[Benchmark]) -> None:
        """Index `benchmarks` by display name, with the paper's languages first, in its order."""
        distinct = list({hash_benchmark(benchmark): benchmark for benchmark in benchmarks}.values())
        labels = [benchmark.label for benchmark in distinct]
        order = {language: index for index, language in enumerate(LANGUAGES)}
        distinct.sort(key=lambda benchmark: order.get(benchmark.label, len(order)))
        for benchmark in distinct:
            label = benchmark.label
            name = label if labels.count(label) == 1 else f"{label} {benchmark.dataset}"
            while name in self.monolingual | self.crosslingual:
                name += "′"
            try:
                first, second = map(self.resolve_variety, benchmark.languages)
            except InputError as error:
                skipped = Skipped(name, f"{error} Add its wordnet with `colexis ingest`.")
                self.unusable[benchmark.language != benchmark.language2].append(skipped)
            else:
                (self.monolingual if first == second else self.crosslingual)[name] = benchmark


def hash_benchmark(benchmark: Benchmark) -> str:
    """Return a digest of the languages, words and scores of `benchmark`."""
    rows = pd.util.hash_pandas_object(benchmark.pairs, index=False)
    return compute_digest(benchmark.label, rows.tolist())


def list_words(benchmark: Benchmark) -> list[str]:
    """Return the sorted, distinct words of a monolingual `benchmark`."""
    return sorted({*benchmark.pairs["word1"].tolist(), *benchmark.pairs["word2"].tolist()})
