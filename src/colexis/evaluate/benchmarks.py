"""Word similarity benchmarks: reading them and detecting their languages."""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from os import PathLike
from pathlib import Path
from string import ascii_lowercase

import pandas as pd

from colexis.catalog import LanguageTable
from colexis.errors import FileError, InputError
from colexis.ingest import get_starter_pairs_path
from colexis.ingest.tables.grid import read_grid
from colexis.ingest.tables.pairs import read_pairs
from colexis.progress import log

SPLITS = ("all", "odd", "even")
BUNDLED_DATASET, MULTISIMLEX_DATASET = "simlex-999", "multisimlex"

_MULTISIMLEX_FILES = ("translation.csv", "scores.csv")
_load_language_table = cache(LanguageTable)
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_UPPERCASE_ISO_CODE = re.compile("[A-Z]{3}")
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, eq=False)
class Benchmark:
    """Rated `pairs` (id, word1, word2, pos, score): word1 in `language`, word2 in `language2`."""

    dataset: str
    language: str
    language2: str
    pairs: pd.DataFrame

    @property
    def languages(self) -> tuple[str, str]:
        return self.language, self.language2

    @property
    def label(self) -> str:
        """The language's ISO 639-3 code, or both languages' as in `eng-fin`."""
        return "-".join(dict.fromkeys(map(_resolve_iso_code, self.languages)))

    def has_language(self, language: str) -> bool:
        aliases = _get_code_aliases(self.language) | _get_code_aliases(self.language2)
        return not aliases.isdisjoint(_get_code_aliases(language))

    def select_split(self, name: str) -> Benchmark:
        """Return the split `name`: "all" pairs, or those with "odd" or "even" IDs."""
        if name not in SPLITS:
            raise InputError(f"Unknown `split={name!r}`. Choose from {', '.join(SPLITS)}.")
        if name == "all":
            return self
        ids = self.pairs["id"]
        if not ids.str.fullmatch("[0-9]+").all():
            raise InputError(f"{self.dataset} has non-integer IDs. Pass `split='all'`.")
        is_odd = ids.str.contains("[13579]$")
        return replace(self, pairs=self.pairs[is_odd == (name == "odd")].reset_index(drop=True))


def read_benchmarks(
    path: str | PathLike[str], language: str | None = None, language2: str | None = None
) -> list[Benchmark]:
    """Read `path`: the Multi-SimLex directory, a word pair file, or a directory of such files.

    For a file, `language` and `language2` declare its languages. For a directory, they filter it.
    """
    path = Path(path).expanduser()
    directory = path.parent if path.name in _MULTISIMLEX_FILES else path
    if all((directory / name).is_file() for name in _MULTISIMLEX_FILES):
        available = _read_multisimlex(directory)
    elif path.is_dir():
        available = _read_directory(path, language, language2)
    else:
        return [_create_benchmark(path, read_pairs(path, scores=True), language, language2)]
    requested = [name for name in (language, language2) if name]
    selected = [benchmark for benchmark in available if all(map(benchmark.has_language, requested))]
    if not selected:
        labels = ", ".join(benchmark.label for benchmark in available)
        raise FileError(
            path, f"it has no pairs in {' and '.join(requested)}. Choose from {labels}."
        )
    return selected


def load_simlex(*languages: str | None) -> Benchmark:
    """Return the bundled SimLex-999, or raise `InputError` if any of `languages` is not English."""
    for language in filter(None, languages):
        if _resolve_iso_code(language) != "eng":
            raise InputError(f"The bundled SimLex-999 is in English. Pass `paths=` for {language}.")
    pairs = read_pairs(get_starter_pairs_path(), scores=True)
    return Benchmark(BUNDLED_DATASET, "eng", "eng", _normalize_columns(pairs))


def _read_multisimlex(directory: Path) -> list[Benchmark]:
    translations, scores = (read_grid(directory / name, ["ID"]) for name in _MULTISIMLEX_FILES)
    words, ids = translations.to_frame(), scores.to_frame()["id"]
    for path, column in ((translations.path, words["id"]), (scores.path, ids)):
        if column.duplicated().any():
            row = int(column.duplicated().idxmax())
            raise FileError(path, f"ID {column[row]!r} is duplicated. Keep one row.", row)
    benchmarks = []
    for column_index, heading in enumerate(scores.header.cells):
        code = heading.lower()
        if len(code) == 3 and {f"{code}1", f"{code}2"} <= set(words):
            ratings = pd.Series(scores.parse_numbers(column_index), ids, float)
            pairs = words.assign(
                word1=words[f"{code}1"], word2=words[f"{code}2"], score=words["id"].map(ratings)
            )
            is_complete = pairs["score"].notna() & pairs["word1"].ne("") & pairs["word2"].ne("")
            pairs = _normalize_columns(pairs[is_complete])
            benchmarks.append(Benchmark(MULTISIMLEX_DATASET, code, code, pairs))
    if not benchmarks:
        cause = "no score column, such as ENG, has matching word columns, ENG 1 and ENG 2, in"
        raise FileError(scores.path, f"{cause} {translations.path.name}. Restore the headings.")
    return benchmarks


def _read_directory(directory: Path, *defaults: str | None) -> list[Benchmark]:
    """Read each pair file in `directory`. `defaults` are the languages of those that name none."""
    benchmarks = []
    for path in sorted(directory.iterdir()):
        is_ignored = path.name.lower().startswith((".", "~$", "readme", "licen"))
        if path.suffix.lower() in _TABLE_SUFFIXES and not is_ignored:
            pairs = read_pairs(path, scores=True)
            languages = _detect_languages(path, pairs) or defaults
            benchmarks.append(_create_benchmark(path, pairs, *languages))
    if not benchmarks:
        raise FileError(directory, f"it contains no word pair file ({', '.join(_TABLE_SUFFIXES)}).")
    return benchmarks


def _create_benchmark(
    path: Path, pairs: pd.DataFrame, language: str | None, language2: str | None
) -> Benchmark:
    detected = _detect_languages(path, pairs)
    if detected and not language:
        language, language2 = detected[0], language2 or detected[1]
    elif detected and detected[0] != detected[1] and not language2:
        log.info("%s is read as a cross-lingual benchmark: %s and %s.", path.name, *detected)
        language, language2 = detected
    if not language:
        raise FileError(path, "no language is named in the header or file name. Pass `language=`.")
    return Benchmark(path.stem, language, language2 or language, _normalize_columns(pairs))


def _normalize_columns(pairs: pd.DataFrame) -> pd.DataFrame:
    """Return the five benchmark columns of `pairs`. Missing IDs are numbered from 1."""
    pairs = pairs.reset_index(drop=True)
    defaults = {"id": (pairs.index + 1).astype("str"), "pos": ""}
    pairs = pairs.assign(**{name: value for name, value in defaults.items() if name not in pairs})
    return pairs[["id", "word1", "word2", "pos", "score"]]


def _detect_languages(path: Path, pairs: pd.DataFrame) -> tuple[str, str] | None:
    """Return the languages named in the header of `pairs`, or else in the stem of `path`."""
    header_words = _WORD.findall(" ".join(pairs.attrs["headings"]))
    header_codes = list(filter(None, map(_parse_language, header_words)))
    if len(header_codes) == 2:
        return header_codes[0], header_codes[1]
    words = _WORD.findall(path.stem)
    stem_codes = [code for word in words if (code := _parse_language(word))]
    # MEN, ALL and SIM are ISO codes too, so a rare code counts only in a stem like CMN-YUE.
    codes = [code for code in stem_codes if _get_code_aliases(code) & _load_major_language_codes()]
    if codes and len(words) == len(stem_codes) == 2:
        codes = stem_codes
    return (codes[0], codes[-1]) if len(codes) in (1, 2) else None


def _parse_language(word: str) -> str | None:
    """Return the ISO code of the language that `word` names unambiguously, if any.

    Almost any three letters are an ISO code, and Even and Male are languages. So a code must be
    uppercase, and a name must belong to a language with a two-letter code.
    """
    keys = _load_language_table().find(word)
    if keys and _UPPERCASE_ISO_CODE.fullmatch(word):
        return word.lower()
    return (
        keys[0].iso
        if keys and len(word) > 3 and keys[0].iso in _load_major_language_codes()
        else None
    )


def _resolve_iso_code(language: str) -> str:
    keys = _load_language_table().find(language)
    if not keys or (len(language) == 3 and _UPPERCASE_ISO_CODE.fullmatch(language.upper())):
        return language.lower() if keys else language
    return keys[0].iso or keys[0].glottocode or language


def _get_code_aliases(language: str) -> set[str]:
    """Return all codes for `language`: for example, ara is also arb."""
    return {
        language.lower(),
        *(key.iso for key in _load_language_table().find(language) if key.iso),
    }


@cache
def _load_major_language_codes() -> set[str | None]:
    """Return the ISO 639-3 codes of the languages that have a two-letter code."""
    codes = map("".join, product(ascii_lowercase, repeat=2))
    return {key.iso for code in codes for key in _load_language_table().find(code)}
