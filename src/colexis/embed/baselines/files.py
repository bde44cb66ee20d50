"""Resolution of the language of each vector file, corpus and encoder."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from colexis.errors import FileError, InputError
from colexis.lexicon import Lexicon
from colexis.progress import log

#: `LANGUAGE=VALUE` strings, an equivalent mapping, or paths whose names contain a language code.
type LanguageFiles = Mapping[str, str | PathLike] | Iterable[str | PathLike] | PathLike

# In order of preference: a binary model covers every word of its text export, and subwords.
_VECTOR_SUFFIXES = (".bin", ".vec", ".vec.gz")
_CORPUS_SUFFIXES = (".txt", ".txt.gz")
_FASTTEXT_NAME = re.compile(r"fasttext|^(cc|wiki)\.|\.bin$", re.IGNORECASE)
_METHOD_PREFIX = re.compile(r"([\w-]{4,})\..+\.")
_RESERVED_NAMES = ("cross", "maxsim", "mono", "bert", "ares", "lexicon", "words")


def resolve_vector_files(
    sources: LanguageFiles, lexicon: Lexicon, default: str | None = None
) -> dict[str, Path]:
    """Return the vector file of each language, keyed by the ID of its first variety."""
    return _resolve_files(sources, lexicon, _VECTOR_SUFFIXES, default)


def resolve_corpus_files(
    sources: LanguageFiles, lexicon: Lexicon, default: str | None = None
) -> dict[str, Path]:
    return _resolve_files(sources, lexicon, _CORPUS_SUFFIXES, default)


def resolve_encoder_names(sources: LanguageFiles, lexicon: Lexicon) -> dict[str | None, str]:
    """Return the encoder of each language, and under None the one for all others."""
    return {
        lexicon.resolve_varieties(language)[0] if language else None: name
        for language, name in _parse_assignments(sources)
    }


def infer_vectors_name(paths: Iterable[Path]) -> str:
    """Return the method name under which the vectors in `paths` are reported.

    It is fastText or a shared prefix (spaCy.en.vec, spaCy.fi.vec) if all files agree, else static.
    """
    names = {_infer_method_name(path.name) for path in paths} or {"fastText"}
    return names.pop() if len(names) == 1 else "static"


def _infer_method_name(file_name: str) -> str:
    if _FASTTEXT_NAME.search(file_name):
        return "fastText"
    match = _METHOD_PREFIX.match(file_name.removesuffix(".gz"))
    return match[1] if match and match[1].lower() not in _RESERVED_NAMES else "static"


def _parse_assignments(sources: LanguageFiles) -> list[tuple[str | None, str]]:
    if isinstance(sources, Mapping):
        return [(str(language), str(value)) for language, value in sources.items()]
    assignments: list[tuple[str | None, str]] = []
    for text in map(str, [sources] if isinstance(sources, str | PathLike) else sources):
        language, separator, value = text.partition("=")
        is_assignment = separator and not Path(text).exists()
        assignments.append((language, value) if is_assignment else (None, text))
    return assignments


def _resolve_files(
    sources: LanguageFiles, lexicon: Lexicon, suffixes: tuple[str, ...], default: str | None
) -> dict[str, Path]:
    """`default` is the language of a single file whose name has no language code."""
    paths: dict[str, Path] = {}
    for language, value in _parse_assignments(sources):
        path = Path(value).expanduser()
        if not path.exists():
            raise FileError(path, "there is no such file or directory.")
        if path.is_dir() and not language:
            files = _scan_files(path, lexicon, suffixes)
        elif path.is_dir():
            raise FileError(path, f"this is a directory. Specify one file after {language}=.")
        else:
            resolved = language or _infer_language(path, lexicon, default)
            files = {lexicon.resolve_varieties(resolved)[0]: path}
        for variety, file in files.items():
            if paths.setdefault(variety, file) != file:
                raise InputError(
                    f"Both {paths[variety]} and {file} are for {variety}. Pass only one."
                )
    return paths


def _scan_files(directory: Path, lexicon: Lexicon, suffixes: tuple[str, ...]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for suffix in suffixes:
        for file in sorted(directory.glob(f"[!.]*{suffix}")):
            try:
                variety = lexicon.resolve_varieties(_infer_language(file, lexicon))[0]
            except InputError as error:
                log.warning("Skipped %s. %s", file.name, error)
                continue
            if paths.setdefault(variety, file) != file:
                log.info("Skipped %s: %s is used for %s.", file.name, paths[variety].name, variety)
    if not paths:
        cause = f"no {' or '.join(suffixes)} file name here has the code of a project language."
        raise FileError(directory, f"{cause} Pass each file as LANGUAGE=FILE.")
    return paths


def _infer_language(path: Path, lexicon: Lexicon, default: str | None = None) -> str:
    """Return the code in a name such as fastText's cc.fi.300.vec.gz, wiki.fi.bin or fi.txt."""
    # Remove the suffix first: vec and bin are the codes of Venetian and Bini.
    parts = path.name.lower().removesuffix(".gz").split(".")[:-1]
    codes = [part for part in parts if len(part) in (2, 3) and lexicon.languages.find(part)]
    if resolved := codes[0] if len(codes) == 1 else default:
        return resolved
    raise FileError(path, f"its name has no language code. Pass it as LANGUAGE={path}.")
