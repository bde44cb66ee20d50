"""The commands that export data and references."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.output import (
    Format,
    print_rows,
)
from colexis.cli.registration import register_command
from colexis.filters import FilterOptions
from colexis.progress import log

if TYPE_CHECKING:
    from pandas import DataFrame

    from colexis.project import Project


@register_command("export")
def export(
    project: Project,
    filters: FilterOptions,
    what: Annotated[str, Argument(help="One of the exports listed above, such as edges.")],
    path: Annotated[Path, Argument(metavar="FILE", help="Its suffix selects the format.")],
    language: Annotated[
        str | None, Option("--language", "-l", help="Only this language. For vectors: its words.")
    ] = None,
    min_families: Annotated[
        int, Option(min=0, help="The minimum number of families that colexify a pair.")
    ] = 0,
    pairs: Annotated[
        list[str] | None,
        Option("--pair", help="For cldf: a pair such as TREE=WOOD. May be repeated."),
    ] = None,
    model: Annotated[
        str | None, Option(help="For vectors: the model. For regression: the model, or none.")
    ] = None,
    domain: Annotated[
        list[str] | None,
        Option(help="For regression: a name from `colexis domains`, or repeatedly a concept."),
    ] = None,
    norms: Annotated[
        list[Path] | None,
        Option(help="For regression: a table with a CONCEPTICON_ID column. May be repeated."),
    ] = None,
    force: options.ForceOption = False,
) -> DataFrame:
    """Write the project's data for other tools.

    \b
    edges, pairs, nodes, words, languages   .csv, .tsv, .parquet or .xlsx
    partial, inferred, regression           the same
    graph                                   .graphml or .gexf
    vectors                                 word2vec: .txt, .vec, .w2v or .bin
    cldf, neo4j-import                      a directory, or .zip

    Example: colexis export graph network.gexf --min-families 3
    """
    return project.export(
        what,
        path,
        language=language,
        min_families=min_families,
        pairs=pairs,
        model=model,
        domain=domain,
        norms=norms,
        force=force,
        **filters,
    )


@register_command("export")
def plot(
    project: Project,
    filters: FilterOptions,
    what: Annotated[
        str, Argument(help="map, network, domain, tree, semantic-map, surface or predictions.")
    ],
    path: Annotated[Path, Argument(metavar="FILE", help="A .pdf, .svg, .png or .html file.")],
    names: Annotated[
        list[str] | None, Argument(metavar="CONCEPT", help="Concepts, or the name of a domain.")
    ] = None,
    area: Annotated[str | None, Option(help="Draw only this area, as --within does.")] = None,
    language: Annotated[
        str | None, Option("--language", "-l", help="For a semantic map: outline its words.")
    ] = None,
    min_families: Annotated[
        int | None, Option(min=1, help="The minimum number of families of a link.")
    ] = None,
    min_languages: Annotated[
        int, Option(min=1, help="The minimum number of languages of a concept's link.")
    ] = 1,
    limit: Annotated[
        int, Option(min=1, help="The number of a concept's neighbours, or of a domain's concepts.")
    ] = 25,
    include_chance: options.IncludeChanceOption = False,
    title: Annotated[str | None, Option(help="The figure's title.")] = None,
    seed: options.SeedOption = 0,
    force: options.ForceOption = False,
) -> None:
    """Draw a map, a network, a family's tree, a semantic map or the model's surface.

    A map or a tree shows the states of two concepts, or the patterns of more. A network shows one
    concept's neighbours, or the links among several concepts. A domain is the network that the
    command `domain` finds for the group --area.

    Example: colexis plot map fire-tree.pdf FIRE TREE --within Sahul
    """
    project.plot(
        what,
        path,
        names or [],
        area=options.parse_area(area) if area else None,
        language=language,
        min_families=min_families,
        min_languages=min_languages,
        limit=limit,
        include_chance=include_chance,
        title=title,
        seed=seed,
        force=force,
        **filters,
    )
    log.info("Wrote %s.", path)


@register_command("export")
def cite(project: Project, format: Format, datasets: options.DatasetsOption = None) -> None:
    """Print the references and licences of the project's datasets and methods.

    Example: colexis cite --format csv
    """
    from colexis.export.citations import format_references

    rows = project.cite(datasets)
    if format is Format.table:
        sys.stdout.write(format_references(rows))
    else:
        print_rows(rows, format)
