"""Conversion of a sample's languages and pair counts to the arrays of the mixed model."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from colexis import progress
from colexis.catalog.coordinates import to_unit_vectors
from colexis.catalog.tree import LanguageTree
from colexis.stats.mixed_model.design import Forest, ModelDesign, Term, Trait
from colexis.typology.pair_counts import PairCounts, SampleHierarchy
from colexis.typology.phylogeny import flatten_lineages, get_lineages
from colexis.typology.sampling import LanguageSample, cache_per_sample

#: In a test, the area's effect takes the place of the continental term.
TEST_TERMS = tuple(term for term in Term if term != Term.CONTINENTAL)


class ModelData:
    """The designs of the languages of `hierarchy` on `tree`, and the traits of their pairs."""

    def __init__(self, hierarchy: SampleHierarchy, tree: LanguageTree) -> None:
        self.hierarchy, languages = hierarchy, hierarchy.languages
        lineages = get_lineages(tree, languages["language"].tolist(), hierarchy.family_of_language)
        self.forest = Forest(*flatten_lineages(lineages))
        self.points = to_unit_vectors(languages["latitude"], languages["longitude"])
        self._source_of_variety = hierarchy.dataset_of_lect[hierarchy.lect_of_variety]
        self._richness = hierarchy.varieties["richness"].to_numpy(float)
        self.sources = self._index_sources(
            hierarchy.language_of_lect, hierarchy.dataset_of_lect, len(languages)
        )

    @cached_property
    def design(self) -> ModelDesign:
        """The design with every term."""
        return ModelDesign(self.forest, self.points, self.sources)

    @cached_property
    def test_design(self) -> ModelDesign:
        """The design for testing areas."""
        return ModelDesign(self.forest, self.points, self.sources, TEST_TERMS)

    @cached_property
    def pooled_test_design(self) -> ModelDesign:
        """The design for testing areas without a control for the source."""
        terms = [term for term in TEST_TERMS if term != Term.SOURCE]
        return ModelDesign(self.forest, self.points, self.sources, terms)

    def create_trait(
        self, counts: PairCounts, pair: int, predicted: np.ndarray | None = None
    ) -> Trait:
        """Return whether any variety of each language colexifies row `pair` of `counts`.

        `counts` is over varieties. The languages at the indices `predicted` are included even if
        they have no data, with the varieties that are most likely to attest the pair.
        """
        language_of_variety = self.hierarchy.language_of_variety
        attested, colexified = (
            matrix.indices[matrix.indptr[pair] : matrix.indptr[pair + 1]]
            for matrix in (counts.attested, counts.colexified)
        )
        varieties = attested
        if predicted is not None:
            varieties = np.append(attested, self._select_missing_varieties(attested, predicted))
        languages, rows = np.unique(language_of_variety[varieties], return_inverse=True)
        values = np.full(len(languages), np.nan)
        values[rows[: len(attested)]] = 0
        values[languages.searchsorted(language_of_variety[colexified])] = 1
        richness = np.bincount(rows, self._richness[varieties]) / np.bincount(rows)
        sources = self._index_sources(rows, self._source_of_variety[varieties], len(languages))
        covariates = np.log(np.column_stack([richness, np.bincount(rows)]))
        return Trait(languages, values, sources, covariates)

    def _select_missing_varieties(self, attested: np.ndarray, languages: np.ndarray) -> np.ndarray:
        """Return the varieties that stand for those of `languages` with none in `attested`.

        A dataset's rate is the share of its varieties in `attested`, among the languages with data.
        A language keeps as many varieties as its rates sum to, at least one, highest rate first.
        """
        language, source = self.hierarchy.language_of_variety, self._source_of_variety
        source_sizes = np.bincount(source, np.isin(language, language[attested]))
        rates = np.bincount(source[attested], minlength=len(source_sizes)) / source_sizes.clip(1)
        varieties = np.flatnonzero(np.isin(language, np.setdiff1d(languages, language[attested])))
        varieties = varieties[np.lexsort((-rates[source[varieties]], language[varieties]))]
        owners = language[varieties]
        expected_counts = np.bincount(owners, rates[source[varieties]])[owners]
        ranks = np.arange(len(owners)) - owners.searchsorted(owners)
        return varieties[ranks < np.maximum(expected_counts.round(), 1)]

    def _index_sources(self, rows: np.ndarray, sources: np.ndarray, row_count: int) -> csr_array:
        shape = row_count, len(self.hierarchy.datasets)
        matrix = csr_array((np.ones(len(rows)), (rows, sources)), shape=shape)
        matrix.data[:] = 1
        return matrix


@cache_per_sample
def get_model_data(sample: LanguageSample) -> ModelData:
    """Return the model's arrays for `sample`, on its project's tree."""
    return ModelData(sample.hierarchy, sample.language_index.tree)


def map_pairs[T](
    description: str, function: Callable[[int], T], pairs: Sequence[int]
) -> Iterator[T]:
    """Yield `function(pair)` for each of `pairs`, computed on all cores."""
    executor = ThreadPoolExecutor(os.process_cpu_count())
    try:
        with progress.track_task(description, len(pairs)) as advance:
            for result in executor.map(function, pairs):
                advance(1)
                yield result
    finally:
        executor.shutdown(cancel_futures=True)
