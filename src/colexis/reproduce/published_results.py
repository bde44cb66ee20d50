"""The results published by Harvill et al. (2022), on BabelNet 5.0 and the pairs it covered."""

from collections.abc import Collection
from statistics import fmean

LANGUAGES = ("ara", "eng", "spa", "fin", "fra", "heb", "pol", "rus", "cmn")
CAVEAT = "The paper's figures are from BabelNet, and from other pairs than ours."

#: Table 1: Spearman's ρ in each of `LANGUAGES`, then their mean.
LSIM = {
    "cross": (0.59, 0.72, 0.67, 0.69, 0.65, 0.61, 0.66, 0.60, 0.66, 0.65),
    "maxsim": (0.59, 0.68, 0.62, 0.62, 0.60, 0.60, 0.66, 0.60, 0.62, 0.62),
    "mono": (0.25, 0.36, 0.47, 0.42, 0.44, 0.13, 0.24, 0.22, 0.38, 0.32),
    "fastText": (0.50, 0.54, 0.53, 0.64, 0.59, 0.41, 0.45, 0.45, 0.53, 0.52),
    "BERT": (0.44, 0.57, 0.52, 0.62, 0.41, 0.37, 0.38, 0.37, 0.62, 0.48),
    "ARES": (0.49, 0.50, 0.51, 0.58, 0.50, 0.43, 0.47, 0.43, 0.55, 0.49),
    "C+F": (0.65, 0.76, 0.71, 0.76, 0.73, 0.64, 0.68, 0.64, 0.70, 0.70),
    "C+B": (0.63, 0.75, 0.70, 0.75, 0.68, 0.62, 0.66, 0.61, 0.70, 0.68),
    "B+F": (0.54, 0.58, 0.55, 0.66, 0.58, 0.41, 0.46, 0.46, 0.61, 0.54),
    "C+F+B": (0.66, 0.75, 0.70, 0.78, 0.72, 0.61, 0.65, 0.62, 0.72, 0.69),
}
LSIM_PAIRS = (838, 1822, 1728, 1717, 1798, 1085, 1176, 972, 1563)

#: Table 2: each of `LANGUAGES`, then all 499.
LEXICON = {
    "lexemes": "2.4M 6.1M 3.3M 2.6M 3.3M 2.1M 2.7M 3.2M 3.1M 953.4M",
    "polysemous_lexemes": "41.2k 323k 163k 106k 159k 24.7k 106k 151k 86k 4.7M",
    "synsets": "2.1M 4.1M 2.8M 2.4M 2.9M 2.0M 2.5M 2.8M 2.6M 7.2M",
    "colexified_pairs": "233k 1.3M 582k 474k 773k 54.6k 244k 1.0M 312k 8.5M",
    "synsets_per_lexeme": "1.03 1.08 1.08 1.07 1.08 1.02 1.05 1.08 1.05 1.007",
    "synsets_per_polysemous_lexeme": "2.97 2.56 2.58 2.67 2.66 2.46 2.3 2.61 2.65 2.43",
}

#: Table 5: each method's out-of-vocabulary word count, in each of `LANGUAGES`.
OOV_COUNTS = {
    "lexicon": (709, 0, 84, 72, 33, 374, 342, 479, 209),
    "cross": (755, 0, 88, 73, 34, 402, 350, 526, 226),
    "mono": (860, 45, 117, 140, 68, 623, 547, 710, 295),
    "fastText": (0,) * 9,
    "BERT": (0,) * 9,
    "ARES": (824, 10, 99, 84, 47, 469, 372, 628, 250),
}

#: Tables 3 and 6: ρ of COLEX cross, ρ of fastText with VecMap, and the pairs scored.
CLSIM = {
    frozenset(languages.split("-")): results
    for languages, results in {
        "eng-spa": (0.70, 0.56, 3222),
        "eng-fin": (0.71, 0.63, 3275),
        "eng-fra": (0.75, 0.72, 2257),
        "eng-heb": (0.66, 0.56, 2794),
        "eng-pol": (0.69, 0.54, 2798),
        "eng-rus": (0.64, 0.55, 2551),
        "eng-cmn": (0.70, 0.58, 2913),
        "spa-fin": (0.69, 0.58, 3084),
        "spa-fra": (0.68, 0.65, 2544),
        "spa-heb": (0.64, 0.51, 2704),
        "spa-pol": (0.67, 0.50, 2681),
        "spa-rus": (0.61, 0.49, 2428),
        "spa-cmn": (0.66, 0.55, 2805),
        "fin-fra": (0.69, 0.66, 2595),
        "fin-heb": (0.66, 0.53, 2718),
        "fin-pol": (0.69, 0.56, 2756),
        "fin-rus": (0.65, 0.53, 2502),
        "fin-cmn": (0.69, 0.61, 2850),
        "fra-heb": (0.64, 0.55, 2462),
        "fra-pol": (0.71, 0.68, 1972),
        "fra-rus": (0.66, 0.64, 1696),
        "fra-cmn": (0.69, 0.68, 2041),
        "heb-pol": (0.65, 0.49, 2391),
        "heb-rus": (0.62, 0.47, 2242),
        "heb-cmn": (0.64, 0.56, 2453),
        "pol-rus": (0.61, 0.45, 2262),
        "pol-cmn": (0.66, 0.53, 2419),
        "rus-cmn": (0.60, 0.50, 2244),
    }.items()
}


def get_mean_lsim(method: str, languages: Collection[str]) -> float | None:
    """Return the published mean ρ of `method` over `languages`, or None if any is missing."""
    if method not in LSIM or not languages or not set(languages) <= set(LANGUAGES):
        return None
    if set(languages) == set(LANGUAGES):
        return LSIM[method][-1]
    return fmean(LSIM[method][LANGUAGES.index(language)] for language in languages)
