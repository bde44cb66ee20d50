"""Classification of pairs by their distribution."""

import numpy as np
import pandas as pd

from colexis.stats.fdr import compute_q_values
from colexis.stats.hypergeometric import compute_hypergeometric_tails
from colexis.typology.areal_test import ALPHA
from colexis.typology.pair_counts import (
    ConceptPairs,
    SampleHierarchy,
    compute_rate,
    create_group_matrix,
)

KINDS = ("universal", "areal", "inherited", "recurrent", "likely homonymy")
#: A pair is established in a macroarea if this number and this share of families colexify it.
MIN_FAMILIES, MIN_SHARE = 2, 0.05
#: A pair is universal if it is established in this many macroareas.
UNIVERSAL_MACROAREAS = 4
#: A pair is inherited only if at most this share of the other families colexify it.
MAX_OUTSIDE_SHARE = 0.1
#: A family of several sources has an inherited pair in this many lects outside its main source.
MIN_REPLICATING_LECTS = 2


def summarize_distribution(hierarchy: SampleHierarchy, pairs: ConceptPairs) -> pd.DataFrame:
    """Summarize each of `pairs` over languages, families and macroareas.

    `p_family` is the Bonferroni-corrected p-value of the family that is most enriched within its
    datasets. It is 1 unless that family has most of the colexifying languages.
    """
    families = pairs.count_units(hierarchy.language_of_variety, hierarchy.family_of_language)
    rows = families.summarize()
    is_recurrent = (rows["colexifying_families"] >= MIN_FAMILIES).to_numpy()
    macroarea_counts = np.zeros(len(rows), int)
    macroarea_counts[is_recurrent] = _count_macroareas(hierarchy, pairs[is_recurrent])

    cells = families.colexified.sorted_indices().tocoo()
    totals = rows.iloc[cells.row]
    outside_shares = totals["family_rate"] * totals["families"] - families.shares.data
    is_candidate = (cells.data > 1) & (2 * cells.data >= totals["colexifying"])
    is_candidate &= outside_shares <= MAX_OUTSIDE_SHARE * (totals["families"] - 1)
    pair, family = (array[is_candidate.to_numpy()] for array in (cells.row, cells.col))
    p_values = _test_family_enrichment(hierarchy, pairs[pair], family)
    tails = pd.DataFrame({"pair": pair, "family": family, "p": p_values})
    best = tails.sort_values(["p", "family"]).groupby("pair").first().reindex(rows.index)
    names = hierarchy.languages["family"].groupby(hierarchy.family_of_language).first()
    return rows.assign(
        macroareas=macroarea_counts,
        family=best["family"].map(names),
        p_family=np.minimum(best["p"].fillna(1) * rows["families"], 1),
    )


def _count_macroareas(hierarchy: SampleHierarchy, pairs: ConceptPairs) -> np.ndarray:
    """Count the macroareas in which each of `pairs` is established."""
    macroarea, family = (
        pd.factorize(hierarchy.languages["macroarea"])[0],
        hierarchy.family_of_language,
    )
    cells, cell_of_language = np.unique((macroarea + 1) * len(family) + family, return_inverse=True)
    counts = pairs.count_units(hierarchy.language_of_variety, cell_of_language)
    # The first column is that of the languages without a macroarea.
    by_macroarea = create_group_matrix(cells // len(family)).toarray()[:, 1:]
    attesting, colexifying = (m.sign() @ by_macroarea for m in (counts.attested, counts.colexified))
    # Rounding makes the comparison independent of the order in which the shares were summed.
    is_frequent = compute_rate(counts.shares @ by_macroarea, attesting).round(9) >= MIN_SHARE
    return (is_frequent & (colexifying >= MIN_FAMILIES)).sum(axis=1)


def _test_family_enrichment(
    hierarchy: SampleHierarchy, pairs: ConceptPairs, family: np.ndarray
) -> np.ndarray:
    """Return the p-value of each `family` colexifying its pair more than others in a dataset.

    It is the least hypergeometric tail, times the number of datasets. If the family is in several
    sources, it is 1 unless the family is also enriched without the source that has most of its
    colexifying lects. That source's questionnaire or compilers may be the cause.
    """
    family_of_lect = hierarchy.family_of_language[hierarchy.language_of_lect]

    def count_lects(group_of_lect: np.ndarray) -> np.ndarray:
        """Return the 4 × pairs × groups counts that `compute_hypergeometric_tails` takes."""
        group_count = group_of_lect.max() + 1
        keys = family_of_lect * group_count + group_of_lect
        cells, cell_of_lect = np.unique(keys, return_inverse=True)
        counts, sums = pairs.count_units(hierarchy.lect_of_variety, cell_of_lect), []
        for matrix in (counts.attested.tocoo(), counts.colexified.tocoo()):
            cell_family, group = np.divmod(cells[matrix.col], group_count)
            for weights in (matrix.data, matrix.data * (cell_family == family[matrix.row])):
                indices = matrix.row * group_count + group
                sums.append(np.bincount(indices, weights, len(family) * group_count))
        return np.array(sums, int).reshape(4, len(family), group_count)

    by_dataset = count_lects(hierarchy.dataset_of_lect)
    p_values = compute_hypergeometric_tails(*by_dataset).min(axis=1)
    p_values *= np.count_nonzero(by_dataset[1], axis=1)
    source_of_lect = np.zeros(len(family_of_lect), int)
    source_of_lect[hierarchy.lect_of_variety] = hierarchy.source_of_variety
    by_source = count_lects(source_of_lect)
    others = (
        by_source.sum(axis=2) - by_source[:, np.arange(len(family)), by_source[3].argmax(axis=1)]
    )
    is_replicated = (others[3] >= MIN_REPLICATING_LECTS) & (
        compute_hypergeometric_tails(*others) < ALPHA
    )
    source_counts = pd.Series(source_of_lect).groupby(family_of_lect).nunique().to_numpy()
    return np.where(is_replicated | (source_counts[family] == 1), p_values, 1.0)


def classify_pairs(rows: pd.DataFrame, exceeds_chance: np.ndarray) -> pd.DataFrame:
    """Classify and sort the `rows` of `summarize_distribution`, joined with area and q_area.

    A pair is likely homonymy wherever the mask `exceeds_chance` is false.
    """
    q_family = compute_q_values(rows["p_family"].to_numpy())
    rows = rows.assign(q_family=q_family).drop(columns="p_family")
    universal = exceeds_chance & (rows["macroareas"] >= UNIVERSAL_MACROAREAS)
    areal, inherited = (exceeds_chance & (rows[name] < ALPHA) for name in ("q_area", "q_family"))
    recurrent = exceeds_chance & (rows["colexifying_families"] > 1)
    kind = np.select([universal, areal, inherited, recurrent], range(4), 4)
    evidence = np.select(
        [kind == 1, kind == 2, kind == 4],
        [rows["q_area"], rows["q_family"], rows["family_rate"]],
        -rows["colexifying_families"],
    )
    rows = rows.assign(area=rows["area"].where(areal), family=rows["family"].where(inherited))
    rows.insert(2, "kind", np.array(KINDS)[kind])
    return rows.iloc[np.lexsort((-rows["family_rate"], evidence, kind))]
