"""The analyses of the phylogenetic and spatial model."""

import pandas as pd

from colexis.errors import InputError
from colexis.services.concepts import resolve_pair
from colexis.typology.analyses import decomposition, prediction
from colexis.typology.phylogeny import get_lineages
from colexis.typology.sampling import LanguageSample


def decompose(
    sample: LanguageSample, a: str | None, b: str | None, min_families: int, seed: int
) -> pd.DataFrame:
    if a is None and b is None:
        return decomposition.decompose_testable_pairs(sample, min_families, seed).copy()
    if a is None or b is None:
        raise InputError("Name two concepts, or none for all pairs.")
    source, target = resolve_pair(sample.language_index.lexicon, a, b)
    return decomposition.decompose_pairs(sample, [source.id], [target.id], seed)


def predict_languages(sample: LanguageSample, a: str, b: str) -> pd.DataFrame:
    return prediction.predict_languages(sample, *resolve_pair(sample.language_index.lexicon, a, b))


def compute_surface(sample: LanguageSample, a: str, b: str) -> pd.DataFrame:
    return prediction.compute_surface(sample, *resolve_pair(sample.language_index.lexicon, a, b))


def list_lineages(sample: LanguageSample) -> pd.DataFrame:
    rows, families = sample.hierarchy.languages, sample.hierarchy.family_of_language
    lineages = get_lineages(sample.language_index.tree, rows["language"].tolist(), families)
    return rows[["language", "name", "family"]].assign(
        ancestors=[[node.id for node in lineage[:-1]] for lineage in lineages],
        ancestor_names=[[node.name for node in lineage[:-1]] for lineage in lineages],
    )


def compare_stability(sample: LanguageSample, min_families: int, seed: int) -> pd.DataFrame:
    return decomposition.compare_stability(sample, min_families, seed)
