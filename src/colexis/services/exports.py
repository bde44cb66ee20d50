"""The dispatch of an export to its writer."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from colexis import progress
from colexis.arguments import PathArgument
from colexis.errors import InputError
from colexis.export import cldf, graph, queries, tables, vectors
from colexis.export.files import OutputGuard, get_file_format, resolve_output_path
from colexis.filters import DataFilter, FilterOptions
from colexis.lexicon import Lexicon
from colexis.lexicon.edges.optional import find_inferred_edges
from colexis.lexicon.edges.partial import find_partial_edges
from colexis.services.context import ProjectContext
from colexis.store.neo4j import bulk_import
from colexis.typology.comparable import add_concepticon_ids

_SELECTION = {"datasets", "exclude_datasets", "concepts", "within", "language"}
_PAIR_SELECTION = _SELECTION | {"relation", "reconstructed", "exclude_homonyms"}
#: The parameters that apply to each kind of export.
_PARAMETERS = {
    **dict.fromkeys(["edges", "pairs", "graph"], _PAIR_SELECTION | {"min_families"}),
    **dict.fromkeys(["partial", "inferred", "words", "nodes", "languages"], _SELECTION),
    "cldf": _PAIR_SELECTION | {"min_families", "pairs"},
    "regression": _PAIR_SELECTION - {"language"} | {"domain", "norms", "model"},
    "vectors": _SELECTION | {"model"},
    "neo4j-import": set(),
}
_TABLE_QUERIES = {
    "words": queries.WORDS_QUERY,
    "nodes": queries.NODES_QUERY,
    "languages": queries.LANGUAGES_QUERY,
}


def export_data(
    context: ProjectContext,
    what: str,
    path: PathArgument,
    language: str | None,
    min_families: int,
    pairs: Iterable[str | tuple[str, str]] | None,
    model: str | None,
    domain: str | Iterable[str] | None,
    norms: PathArgument | Iterable[PathArgument] | None,
    force: bool,
    filters: FilterOptions,
) -> pd.DataFrame:
    arguments = {"language": language, "min_families": min_families, "pairs": pairs, "model": model}
    arguments |= {"domain": domain, "norms": norms}  # type: ignore[dict-item]
    arguments |= DataFilter.from_options(**filters).to_options()  # type: ignore[arg-type]
    _validate_parameters(what, {name for name, value in arguments.items() if value})
    if language and min_families > 1:
        raise InputError(
            f"`language=` selects one family's words, so `min_families={min_families}` would leave "
            "no pair. `colexifications` counts the families that share each pair of a language."
        )
    output_path, lexicon = resolve_output_path(Path(path)), context.restrict_lexicon(filters)
    if language:
        lexicon = lexicon.restrict(varieties=lexicon.resolve_varieties(language))
    write_table = partial(tables.write_query, lexicon)
    row_count = None
    guard = OutputGuard(context.lexicon, force)
    is_directory = what in ("cldf", "neo4j-import")
    output = guard.replace_directory if is_directory else guard.protect_file
    with output(output_path) as target_path, progress.track_task(f"Exporting {what}"):
        match what:
            case "edges":
                query = queries.build_edges_query(min_families)
                frames = {"members": context.select_sample(filters).members} if min_families else {}
                row_count = write_table(query, output_path, **frames)
            case "pairs":
                get_file_format(output_path, tables.FORMATS)
                table = _build_pairs_table(context, lexicon, min_families, filters)
                row_count = write_table("FROM pairs", output_path, pairs=table)
            case "partial" | "inferred":
                get_file_format(output_path, tables.FORMATS)
                edges = (find_partial_edges if what == "partial" else find_inferred_edges)(lexicon)
                row_count = write_table(queries.build_relations_query(edges), output_path, **edges)
            case "regression":
                from colexis.services.regression import build_regression_table

                get_file_format(output_path, tables.FORMATS)
                table = build_regression_table(context, domain, norms, model, filters)
                row_count = write_table("FROM regression", output_path, regression=pa.table(table))
            case "graph":
                members = context.select_sample(filters).members
                row_count = graph.write_graph(lexicon, members, output_path, min_families)
            case "cldf":
                from colexis.typology.analyses.states import get_variety_states

                sample = context.select_sample(filters | {"reconstructed": True})
                members = (sample if pairs else context.select_sample(filters)).members
                selected_pairs = cldf.select_pairs(lexicon, members, pairs or [], min_families)
                get_states = partial(get_variety_states, sample)
                varieties = sample.hierarchy.varieties
                row_count = cldf.write_cldf(
                    lexicon, varieties, selected_pairs, get_states, target_path
                )
            case "vectors":
                get_file_format(output_path, vectors.FORMATS)
                space = context.models.get(model)
                row_count = vectors.write_vectors(space, lexicon, language, output_path)
            case "neo4j-import":
                bulk_import.write_import_files(lexicon, target_path, context.workspace.id)
                progress.log.info("There, run `neo4j-admin database import full @import.args`.")
            case _:
                row_count = write_table(_TABLE_QUERIES[what], output_path)
    row_counts = pd.array([row_count], "Int64")
    return pd.DataFrame({"what": [what], "path": str(output_path), "rows": row_counts})


def _build_pairs_table(
    context: ProjectContext, lexicon: Lexicon, min_families: int, filters: FilterOptions
) -> pa.Table:
    """Return the pairs of `lexicon`, counted and compared with chance as in `neighbours`."""
    from colexis.typology.chance import add_chance, sort_by_chance

    sample = context.select_sample(filters)
    rows = lexicon.sql(queries.build_pairs_query(min_families), members=sample.members)
    rows = add_concepticon_ids(lexicon, sort_by_chance(add_chance(sample, rows)))
    return pa.Table.from_pandas(rows, preserve_index=False)


def _validate_parameters(what: str, names: set[str]) -> None:
    if what not in _PARAMETERS:
        raise InputError(f"There is no export {what!r}. Choose one of {', '.join(_PARAMETERS)}.")
    if unused_names := sorted(names - _PARAMETERS[what]):
        raise InputError(f"`{unused_names[0]}=` does not apply to an export of {what}. Omit it.")
    if {"pairs", "min_families"} <= names:
        raise InputError("Select the pairs with `pairs=` or with `min_families=`, not with both.")
