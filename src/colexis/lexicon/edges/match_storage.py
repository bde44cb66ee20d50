"""Parquet files of partial matches: cached once per generation, or temporary."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from colexis import progress
from colexis.lexicon.database import build_parquet_scan
from colexis.lexicon.dataset_storage import compute_digest
from colexis.lexicon.edges.partial import RULES_VERSION, MatchKind, find_matches
from colexis.lexicon.lexicon import Lexicon
from colexis.workspace import replace_atomically

#: A search among at most this many synsets is faster than reading the cache.
_MAX_DIRECT_SYNSETS = 60


class MatchFiles:
    """The files that hold every match of `kind` among `synsets` in the view `lexicon`.

    The matches among the synsets that `get_cached_synsets` returns (None for all) are cached for
    the whole of `unfiltered`, so the files may hold more. Temporary files last as long as `self`.
    """

    def __init__(
        self,
        unfiltered: Lexicon,
        lexicon: Lexicon,
        kind: MatchKind,
        synsets: frozenset[str],
        get_cached_synsets: Callable[[], frozenset[str] | None],
    ) -> None:
        # An overlap depends on the variety's other words, which show its grammatical affixes.
        if kind == "affix" and len(synsets) <= _MAX_DIRECT_SYNSETS:
            paths = [self._write_temporary(find_matches(lexicon, kind, synsets))]
        else:
            cached_synsets = get_cached_synsets()
            paths = [self._ensure_cached(unfiltered, kind, cached_synsets)]
            if cached_synsets is not None and (uncached := synsets - cached_synsets):
                varieties = lexicon.query_arrow(
                    "SELECT DISTINCT language FROM attestations WHERE synset IN (FROM ids)",
                    ids=pa.table({"id": sorted(uncached)}),
                )["language"].to_pylist()
                selection = lexicon.restrict(varieties=varieties)
                vocabulary = synsets | cached_synsets
                paths.append(
                    self._write_temporary(find_matches(selection, kind, vocabulary, uncached))
                )
        #: An SQL table expression for the rows, which have the columns of `MATCH_SCHEMA`.
        self.scan = build_parquet_scan(paths)

    def _ensure_cached(
        self, lexicon: Lexicon, kind: MatchKind, synsets: frozenset[str] | None
    ) -> Path:
        digest = compute_digest(RULES_VERSION, lexicon.stamp, synsets and sorted(synsets))
        path = lexicon.generation.path / "cache" / f"{kind}-{digest}.parquet"
        if path.exists():
            return path
        with progress.track_task(f"Finding {kind} colexifications"):
            try:
                with replace_atomically(path) as temporary_path:
                    _write_matches(find_matches(lexicon, kind, synsets), temporary_path)
            except OSError:
                # A read-only project must remain readable.
                return self._write_temporary(find_matches(lexicon, kind, synsets))
        return path

    def _write_temporary(self, matches: pa.RecordBatchReader) -> Path:
        directory = Path(tempfile.mkdtemp(prefix="colexis-"))
        weakref.finalize(self, shutil.rmtree, directory, ignore_errors=True)
        _write_matches(matches, directory / "matches.parquet")
        return directory / "matches.parquet"


def _write_matches(matches: pa.RecordBatchReader, path: Path) -> None:
    with pq.ParquetWriter(
        path, matches.schema, compression="lz4", write_statistics=False
    ) as writer:
        for batch in matches:
            writer.write_batch(batch)
