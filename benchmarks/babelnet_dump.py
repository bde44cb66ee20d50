"""Write a synthetic BabelNet dump, in Syn2Vec's format and with the skew of a real lexicon.

    python benchmarks/babelnet_dump.py /tmp/dump --rows 10000000

A few languages have most of the rows, a few synsets have most of the languages, most synsets are
named entities, and most words have one sense while a few have dozens. The same arguments give the
same files.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

# The paper's dump has 953M rows. These shares give it 20M synsets, 7M of them concepts.
ROWS_PER_SYNSET = 48
CONCEPT_SHARE = 0.35
POLYSEMOUS_SHARE = 0.1
ROWS_PER_FILE = 1_000_000
LANGUAGES = (  # noqa: SIM905
    "EN FR DE ES IT RU NL PL SV PT JA ZH AR UK CA FI CS HU KO FA ID TR RO HE VI SR NO DA BG EU "
    "EL ET LT SK SL HR TH HI MS GL LV KA HY KK TA UR BN MK BE AZ LA CY SQ AF TE ML MR IS GA SW"
).split()
STEMS = np.array(["wor", "mot_", "Λέξ", "слов", "词", "كلم", "pala~", "sanaé"])


class LanguageSizes(NamedTuple):
    lexemes: float
    polysemous_lexemes: float
    synsets: float
    pairs: float
    senses_per_polysemous_lexeme: float


#: Table 2 of Harvill et al. (2022), which counts concepts only.
PAPER_SIZES = {
    "AR": LanguageSizes(2.4e6, 41.2e3, 2.1e6, 233e3, 2.97),
    "EN": LanguageSizes(6.1e6, 323e3, 4.1e6, 1.3e6, 2.56),
    "ES": LanguageSizes(3.3e6, 163e3, 2.8e6, 582e3, 2.58),
    "FI": LanguageSizes(2.6e6, 106e3, 2.4e6, 474e3, 2.67),
    "FR": LanguageSizes(3.3e6, 159e3, 2.9e6, 773e3, 2.66),
    "HE": LanguageSizes(2.1e6, 24.7e3, 2.0e6, 54.6e3, 2.46),
    "PL": LanguageSizes(2.7e6, 106e3, 2.5e6, 244e3, 2.3),
    "RU": LanguageSizes(3.2e6, 151e3, 2.8e6, 1.0e6, 2.61),
    "ZH": LanguageSizes(3.1e6, 86e3, 2.6e6, 312e3, 2.65),
}
PAPER_SYNSET_COUNT = 7.2e6


def write_paper_dump(
    directory: Path, scale: float = 1, languages: Iterable[str] = PAPER_SIZES, seed: int = 0
) -> None:
    """Write a dump in which each of `languages` has `scale` times its `PAPER_SIZES`."""
    rng = np.random.default_rng(seed)
    ids = _format_ids(np.arange(round(scale * PAPER_SYNSET_COUNT)))
    _write_columns(directory / "BabelNet_Synset_Types/0.txt", ids, pa.repeat("concept", len(ids)))
    for number, language in enumerate(languages):
        sizes = PAPER_SIZES[language]
        sense_counts = np.ones(round(scale * sizes.lexemes), np.int64)
        polysemous_count = round(scale * sizes.polysemous_lexemes)
        sense_counts[:polysemous_count] = _draw_sense_counts(rng, sizes, polysemous_count)
        words = np.repeat(rng.permutation(len(sense_counts)), sense_counts)
        synsets = np.resize(rng.choice(len(ids), round(scale * sizes.synsets), False), len(words))
        order = np.argsort(synsets)
        _write_columns(
            directory / "synset_text_files" / f"{number}.txt",
            pa.repeat(language, len(words)),
            ids.take(synsets[order]),
            _format_lemmas(words[order]),
        )


def _draw_sense_counts(rng: np.random.Generator, sizes: LanguageSizes, size: int) -> np.ndarray:
    """Return 2 plus a negative binomial, fitted to the mean senses and pairs per lexeme."""
    mean = sizes.senses_per_polysemous_lexeme
    variance = 2 * sizes.pairs / sizes.polysemous_lexemes + mean - mean**2
    probability = (mean - 2) / variance
    return 2 + rng.negative_binomial(
        (mean - 2) * probability / (1 - probability), probability, size
    )


def write_dump(directory: Path, row_count: int, seed: int = 0) -> None:
    """Write `row_count` senses to synset_text_files/, and synsets to BabelNet_Synset_Types/."""
    rng = np.random.default_rng(seed)
    synset_count = max(row_count // ROWS_PER_SYNSET, 10)
    for number, start in enumerate(range(0, row_count, ROWS_PER_FILE)):
        size = min(ROWS_PER_FILE, row_count - start)
        first, last = start * synset_count // row_count, (start + size) * synset_count // row_count
        ids = np.arange(first, max(last, first + 1))
        kinds = np.where(rng.random(len(ids)) < CONCEPT_SHARE, "concept", "named entity")
        _write_columns(
            directory / "BabelNet_Synset_Types" / f"{number}.txt", _format_ids(ids), pa.array(kinds)
        )
        senses = _generate_senses(rng, ids, size, synset_count)
        _write_columns(directory / "synset_text_files" / f"{number}.txt", *senses)


def _generate_senses(
    rng: np.random.Generator, ids: np.ndarray, size: int, synset_count: int
) -> list[pa.Array]:
    popularity = rng.lognormal(sigma=1.2, size=len(ids))
    synset = np.repeat(ids, rng.multinomial(size, popularity / popularity.sum()))
    zipf = 1 / np.arange(1, len(LANGUAGES) + 1)
    language = rng.choice(len(LANGUAGES), size, p=zipf / zipf.sum())
    # A shared word comes from a vocabulary that grows with its language, so edges grow linearly.
    vocabulary = synset_count * ROWS_PER_SYNSET * POLYSEMOUS_SHARE * (zipf / zipf.sum())[language]
    rank = ((0.02 + 0.98 * rng.random(size)) ** 3 * vocabulary).astype(np.int64)
    is_polysemous = rng.random(size) < POLYSEMOUS_SHARE
    word = np.where(is_polysemous, rank, rng.integers(10**10, 10**12, size))
    return [pa.array(LANGUAGES).take(language), _format_ids(synset), _format_lemmas(word)]


def _format_lemmas(numbers: np.ndarray) -> pa.Array:
    stems = pa.array(STEMS).take(numbers % len(STEMS))
    return pc.binary_join_element_wise(stems, pa.array(numbers).cast(pa.string()), "")


def _format_ids(numbers: np.ndarray) -> pa.Array:
    digits = pc.utf8_lpad(pa.array(numbers + 1).cast(pa.string()), 8, "0")
    return pc.binary_join_element_wise("bn:", digits, "n", "")


def _write_columns(path: Path, *columns: pa.Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = pa.table({"line": pc.binary_join_element_wise(*columns, "~")})
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
    pyarrow.csv.write_csv(lines, path, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("directory", type=Path)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    write_dump(arguments.directory, arguments.rows, arguments.seed)
