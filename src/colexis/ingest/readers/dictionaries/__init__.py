"""Readers for dictionaries. Each format's module has `has_format` and `read_dictionary`."""

from collections.abc import Iterator
from types import ModuleType

from colexis import progress
from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.readers.dictionaries import cldf, dictd, lift, tei, toolbox, wiktextract
from colexis.ingest.source import Source
from colexis.ingest.tables.cells import clean_cell
from colexis.lexicon.dataset import Dataset

_FORMATS = (cldf, dictd, wiktextract, lift, tei, toolbox)


def is_read_compressed(source: Source) -> bool:
    """Return whether `source` is a compressed file that its reader needs no extraction of."""
    return dictd.has_format(source) or wiktextract.has_format(source)


def detect_format(source: Source) -> FormatMatch | None:
    return FormatMatch() if lift.is_companion(source) or _find_format(source) else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    # Linking loads Concepticon's lists, which other formats do not need.
    from colexis.ingest.readers.dictionaries.dataset_builder import build_dataset

    main_files = (dictd.find_index(source) or source for source in sources)
    unique_sources = {source.path: source for source in main_files}.values()
    formats = [(source, module) for source in unique_sources if (module := _find_format(source))]
    names = set()
    with progress.track_task("Reading dictionaries", len(formats)) as advance:
        for source, module in formats:
            with source.translate_error_paths():
                dictionary = module.read_dictionary(source, options)
                # One dictionary may be given in two formats.
                name = clean_cell(dictionary.name)
                name += f"-{module.__name__.rpartition('.')[2]}" if name in names else ""
                names.add(name)
                dataset = build_dataset(options.dataset_name or name, dictionary, options)
            dataset.origin = str(source.display_path)
            yield dataset
            advance(1)


def _find_format(source: Source) -> ModuleType | None:
    return next((module for module in _FORMATS if module.has_format(source)), None)
