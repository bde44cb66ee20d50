"""Identification of languages and concepts by name or code, using bundled reference tables."""

from colexis.catalog.concepts import ConceptTable, get_swadesh_list
from colexis.catalog.coordinates import find_location_outliers
from colexis.catalog.iso_codes import normalize_wordnet_language
from colexis.catalog.languages import LanguageKey, LanguageTable
from colexis.catalog.wordnet import load_wordnet_synsets

__all__ = [
    "ConceptTable",
    "LanguageKey",
    "LanguageTable",
    "find_location_outliers",
    "get_swadesh_list",
    "load_wordnet_synsets",
    "normalize_wordnet_language",
]
