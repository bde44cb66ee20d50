"""Optional edge types, which are built on request and never count as strict colexifications."""

from collections.abc import Callable, Collection

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from colexis import progress
from colexis.lexicon.edges.partial import find_partial_edges
from colexis.lexicon.files import GraphFiles
from colexis.lexicon.lexicon import Lexicon
from colexis.workspace import Generation


def find_inferred_edges(lexicon: Lexicon) -> dict[str, pa.Table]:
    """Return the edges that `lexicon` gains if a broad concept's words also express its parts."""
    edges = lexicon.query_arrow(
        """WITH inferred_senses AS (
            SELECT language, key, part AS synset, form
            FROM attestations JOIN parts ON synset = broad
        ), attested_senses AS (
            SELECT language, key, synset, form
            FROM attestations SEMI JOIN inferred_senses USING (language, key)
            WHERE synset NOT IN (SELECT broad FROM parts)
        ), pairs AS (
            SELECT least(a.synset, b.synset) AS source, greatest(a.synset, b.synset) AS target,
                   language, list_sort(list(DISTINCT a.form)) AS forms
            FROM inferred_senses a
            JOIN (FROM inferred_senses UNION FROM attested_senses) b USING (language, key)
            WHERE a.synset <> b.synset GROUP BY ALL
        )
        SELECT * FROM pairs ANTI JOIN edges USING (source, target, language) ORDER BY ALL""",
        parts=lexicon.concepts.parts,
    )
    return {"INFERRED_COLEXIFIES": edges}


def find_word_edges(lexicon: Lexicon) -> dict[str, pa.Table]:
    """Return an edge from each variety to each Concepticon or user concept that it attests."""
    edges = lexicon.query_arrow(
        """SELECT language AS source, synset AS target, language,
               list_sort(list(DISTINCT form)) AS forms
        FROM attestations JOIN synsets ON synset = id
        WHERE concepticon IS NOT NULL OR starts_with(id, 'own:') GROUP BY ALL ORDER BY ALL"""
    )
    return {"HAS_WORD": edges}


#: For each option, a relationship type whose file marks it as built, and its derivation function.
_EDGE_OPTIONS: dict[str, tuple[str, Callable[[Lexicon], dict[str, pa.Table]]]] = {
    "partial": ("AFFIX_COLEXIFIES", find_partial_edges),
    "inferred": ("INFERRED_COLEXIFIES", find_inferred_edges),
    "has_word": ("HAS_WORD", find_word_edges),
}


def get_edge_options(generation: Generation) -> set[str]:
    """Return the edge options (keys of `_EDGE_OPTIONS`) that `generation` was built with."""
    built_types = {path.stem for path in generation.path.glob("extra/*.parquet")}
    return {option for option, (edge_type, _) in _EDGE_OPTIONS.items() if edge_type in built_types}


def build_optional_edges(
    draft: Generation,
    options: Collection[str],
    previous: Generation | None,
    changed: Collection[str],
) -> None:
    """Write the edges of `options` to `draft`, reusing `previous` except for `changed`."""
    for option in sorted(options):
        with progress.track_task(f"Finding {_EDGE_OPTIONS[option][0]} edges"):
            tables = _EDGE_OPTIONS[option][1](Lexicon(draft).restrict(varieties=changed))
        (draft.path / "extra").mkdir(exist_ok=True)
        for edge_type, edges in tables.items():
            if previous:
                [path] = GraphFiles.from_generation(previous).extra_edges[edge_type]
                old_edges = pq.ParquetFile(path).read().cast(edges.schema)
                is_stale = pc.is_in(old_edges["language"], pa.array(list(changed), pa.string()))
                edges = pa.concat_tables([old_edges.filter(pc.invert(is_stale)), edges])
            pq.write_table(edges, draft.path / "extra" / f"{edge_type}.parquet")
