"""The hierarchy of a language sample, and sparse counts of concept pairs over it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from colexis.stats.threads import split_range

_BATCH_SIZE = 12_000


class SampleHierarchy:
    """Varieties grouped into lects (one language in one dataset), languages and families.

    `varieties` has the columns counts_as, dataset and richness (words per concept), and origin
    (the independent source) if that differs from dataset. `languages` has the columns language
    and family, and a row for each value of counts_as.
    """

    def __init__(self, varieties: pd.DataFrame, languages: pd.DataFrame) -> None:
        self.varieties = varieties.reset_index(drop=True)
        rows = pd.Index(languages["language"]).get_indexer(self.varieties["counts_as"])
        #: The row index of each sampled language in the `languages` argument.
        self.language_rows, self.language_of_variety = np.unique(rows, return_inverse=True)
        self.languages = languages.iloc[self.language_rows].reset_index(drop=True)
        dataset_of_variety, self.datasets = pd.factorize(self.varieties["dataset"], sort=True)
        origins = self.varieties["origin" if "origin" in self.varieties else "dataset"]
        self.source_of_variety = pd.factorize(origins)[0]
        _, first_variety, self.lect_of_variety = np.unique(
            self.language_of_variety * len(self.datasets) + dataset_of_variety,
            return_index=True,
            return_inverse=True,
        )
        self.language_of_lect = self.language_of_variety[first_variety]
        self.dataset_of_lect = dataset_of_variety[first_variety]
        self.family_of_language = self._assign_families()
        self.family_of_variety = self.family_of_language[self.language_of_variety]
        richness = self.varieties["richness"].to_numpy(float)
        self.richness_of_lect = np.bincount(self.lect_of_variety, richness) / np.bincount(
            self.lect_of_variety
        )

    def _assign_families(self) -> np.ndarray:
        """Return each language's family index, imputing it for unclassified languages.

        These join their dataset's majority family, or else form one family per dataset, so that
        varieties without Glottocodes do not count as independent isolates.
        """
        family = pd.factorize(self.languages["family"], sort=True)[0]
        family_of_lect = family[self.language_of_lect]
        for dataset in np.unique(self.dataset_of_lect[family_of_lect < 0]):
            in_dataset = self.dataset_of_lect == dataset
            sizes = np.bincount(family_of_lect[in_dataset & (family_of_lect >= 0)], minlength=1)
            imputed = sizes.argmax() if 2 * sizes.max() > sizes.sum() else family.max() + 1
            family[self.language_of_lect[in_dataset & (family_of_lect < 0)]] = imputed
        return np.unique(family, return_inverse=True)[1]


def create_group_matrix(group_indices: np.ndarray, group_count: int | None = None) -> csr_array:
    """Return the indicator matrix M such that `matrix @ M` sums columns by `group_indices`."""
    row_count = len(group_indices)
    shape = (row_count, group_count or int(group_indices.max(initial=-1)) + 1)
    csr_arrays = (
        np.ones(row_count, np.float32),
        group_indices.astype(np.int32),
        np.arange(row_count + 1, dtype=np.int32),
    )
    return csr_array(csr_arrays, shape=shape)


@dataclass(frozen=True)
class PairCounts:
    """Pairs × units counts of the members that attest both concepts, and that colexify them."""

    attested: csr_array
    colexified: csr_array

    def __getitem__(self, pairs: np.ndarray | slice) -> PairCounts:
        return PairCounts(self.attested[pairs], self.colexified[pairs])

    def sum_by_group(self, group_indices: np.ndarray) -> PairCounts:
        """Sum the units (columns) that have equal `group_indices`."""
        group_matrix = create_group_matrix(group_indices)
        return PairCounts(self.attested @ group_matrix, self.colexified @ group_matrix)

    def sum_selection(self, units: np.ndarray, group_indices: np.ndarray) -> PairCounts:
        """Sum by `group_indices` the columns whose indices are in `units`."""
        selection = PairCounts(self.attested[:, units], self.colexified[:, units])
        return selection.sum_by_group(group_indices[units])

    def binarize(self) -> PairCounts:
        """Replace each nonzero count with 1."""
        return PairCounts(self.attested.sign(), self.colexified.sign())

    @cached_property
    def shares(self) -> csr_array:
        """The share of each unit's members that colexify."""
        shares = self.colexified.multiply(self.attested).tocsr().sorted_indices().astype(float)
        colexified_counts = self.colexified.sorted_indices().data.astype(float)
        shares.data = colexified_counts * colexified_counts / shares.data
        return shares

    def summarize(self) -> pd.DataFrame:
        """Return each pair's totals. The units must be families, and their members languages."""
        families = np.diff(self.attested.indptr)
        return pd.DataFrame(
            {
                "languages": self.attested.sum(axis=1).astype(int),
                "colexifying": self.colexified.sum(axis=1).astype(int),
                "families": families,
                "colexifying_families": np.diff(self.colexified.indptr),
                "family_rate": compute_rate(self.shares.sum(axis=1), families),
            }
        )


@dataclass(frozen=True)
class ConceptPairs:
    """Pairs whose attestation is kept by concept, which takes far less memory than by pair."""

    #: The concepts × varieties indicator matrix, and each pair's two rows in it.
    concept_varieties: csr_array
    first: np.ndarray
    second: np.ndarray
    #: The pairs × varieties indicator matrix of colexification.
    colexified: csr_array

    def __getitem__(self, pairs: np.ndarray | slice) -> ConceptPairs:
        return ConceptPairs(
            self.concept_varieties, self.first[pairs], self.second[pairs], self.colexified[pairs]
        )

    def split(self) -> list[ConceptPairs]:
        """Return the pairs in batches, of which there is at least one."""
        return [self[batch] for batch in split_range(len(self.first), _BATCH_SIZE)]

    def count_varieties(self) -> PairCounts:
        """Return the pairs × varieties counts."""
        varieties = self.concept_varieties
        return PairCounts(varieties[self.first].multiply(varieties[self.second]), self.colexified)

    def count_units(self, unit_of_variety: np.ndarray, group_of_unit: np.ndarray) -> PairCounts:
        """Return the pairs × groups counts of units, such as languages by family.

        A unit counts if any of its varieties does.
        """
        from colexis.stats.intersection_kernel import count_shared_units

        groups, rows = (unit_of_variety, group_of_unit), np.arange(len(self.first))
        return PairCounts(
            count_shared_units(self.concept_varieties, self.first, self.second, *groups),
            count_shared_units(self.colexified, rows, rows, *groups),
        )


def compute_rate(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """Return `numerator / denominator`, or NaN where `denominator` is zero."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def create_pair_counts(attested: np.ndarray, colexified: np.ndarray) -> PairCounts:
    """Create counts from the Boolean pairs × units arrays `attested` and `colexified`."""
    is_attested = np.atleast_2d(attested).astype(bool)
    return PairCounts(
        *(csr_array(x).astype(np.float32) for x in (is_attested, is_attested & colexified))
    )
