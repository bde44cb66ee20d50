"""The commands that study a set of concepts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.output import (
    LABEL_COLUMNS,
    Format,
    is_wide,
    print_summary,
)
from colexis.cli.registration import register_command
from colexis.filters import FilterOptions, omit_concept_scope
from colexis.progress import log

if TYPE_CHECKING:
    from pandas import DataFrame

    from colexis.project import Project

DomainArgument = Annotated[
    list[str],
    Argument(metavar="CONCEPTS...", help="A name from `colexis domains`, or two concepts or more."),
]
GroupsOption = Annotated[
    list[str] | None, Option("--group", "--area", help=f"{options.AREA_HELP} May be repeated.")
]
GroupingOption = Annotated[
    Literal["area", "family"],
    Option(help="The default groups: the macroareas, or the families with enough data."),
]
MinLanguagesOption = Annotated[
    int | None,
    Option(min=1, help="By family: the languages with data that one needs, by default 10."),
]
#: A table for the terminal has a column for at most this many groups.
_MAX_GROUP_COLUMNS = 6


def _print_domains(rows: DataFrame, format: Format) -> None:
    print_summary(rows, format, ["name", "origin", "concepts"], limit=len(rows), width=80)


@register_command("domain")
def domains(project: Project, format: Format) -> None:
    """List the named sets of concepts: your own, and Concepticon's semantic fields.

    Example: colexis domains
    """
    _print_domains(project.domains(), format)


@register_command("domain")
def save_domain(
    project: Project,
    name: Annotated[str, Argument(help="A new name, or that of the set to replace.")],
    members: DomainArgument,
) -> DataFrame:
    """Name a set of concepts.

    Example: colexis save-domain senses SEE HEAR "SMELL (PERCEIVE)" "KNOW (SOMETHING)"
    """
    return project.save_domain(name, members)


@register_command("domain")
def delete_domain(
    project: Project, format: Format, name: Annotated[str, Argument(help="A saved domain.")]
) -> None:
    """Delete a saved set of concepts.

    Example: colexis delete-domain senses
    """
    _print_domains(project.delete_domain(name), format)


@register_command("domain")
def domain(
    project: Project,
    filters: FilterOptions,
    format: Format,
    members: DomainArgument,
    groups: GroupsOption = None,
    by: GroupingOption = "area",
    min_languages: MinLanguagesOption = None,
    wide: options.WideOption = None,
    seed: options.SeedOption = 0,
    include_chance: options.IncludeChanceOption = False,
    limit: options.LimitOption = None,
) -> None:
    """Show the network of a set of concepts in each area or family.

    The wide layout has a row for each pair, with each group's languages as colexifying/attesting.
    The long one has a row for each edge of each group's network, with its communities.

    Example: colexis domain perception --by family
    """
    wide, areas = is_wide(wide, format), options.parse_areas(groups)
    rows = project.domain(
        members,
        areas,
        by=by,
        wide=wide,
        seed=seed,
        min_languages=min_languages,
        include_chance=include_chance,
        **omit_concept_scope(filters),
    )
    if wide and format is Format.table:
        rows = rows.rename(columns=lambda name: name.removeprefix("family:"))
        rows = rows.drop(columns=["source_concepticon", "target_concepticon"])
        if not groups and (group_count := len(rows.columns) - 4) > _MAX_GROUP_COLUMNS:
            rows = rows.iloc[:, : 4 + _MAX_GROUP_COLUMNS]
            log.info("%d of %d groups: see --format csv for all.", _MAX_GROUP_COLUMNS, group_count)
    edge_columns = ["group", *LABEL_COLUMNS, "languages", "colexifying"]
    edge_columns += ["source_community", "target_community"]
    print_summary(rows, format, rows.columns[2:] if wide else edge_columns, limit, width=16)


@register_command("domain")
def domain_agreement(
    project: Project,
    filters: FilterOptions,
    format: Format,
    members: DomainArgument,
    groups: GroupsOption = None,
    by: GroupingOption = "area",
    min_languages: MinLanguagesOption = None,
    shuffles: Annotated[
        int | None,
        Option(min=1, help="The draws from the null: by default 99, for six families at most."),
    ] = None,
    mantel: Annotated[
        bool, Option("--mantel", help="Only test whether agreement falls with distance.")
    ] = False,
    seed: options.SeedOption = 0,
    include_chance: options.IncludeChanceOption = False,
    limit: options.LimitOption = None,
) -> None:
    """Measure how far areas or families agree on the communities of a set of concepts.

    A small p-value says that two groups agree less than random groups with the same coverage.

    Example: colexis domain-agreement body --group Africa --group Papunesia
    """
    areas = options.parse_areas(groups)
    rows = project.domain_agreement(
        members,
        areas,
        by=by,
        shuffles=shuffles,
        seed=seed,
        min_languages=min_languages,
        mantel=mantel,
        include_chance=include_chance,
        **omit_concept_scope(filters),
    )
    columns = ["first", "second", "concepts", "ari", "ami", "null_mean", "p_value", "q_value"]
    print_summary(rows, format, rows.columns if mantel else [*columns, "distance_km"], limit)


@register_command("domain")
def semantic_map(
    project: Project,
    filters: FilterOptions,
    format: Format,
    members: DomainArgument,
    language: Annotated[
        str | None, Option("--language", "-l", help="Outline this language's words.")
    ] = None,
    svg: Annotated[Path | None, Option(help="Draw the map in this file.")] = None,
    force: options.ForceOption = False,
    min_families: Annotated[
        int, Option(min=1, help="The minimum number of families that require a link.")
    ] = 2,
    seed: options.SeedOption = 0,
    include_chance: options.IncludeChanceOption = False,
    limit: options.LimitOption = None,
) -> None:
    """Infer the semantic map of a set of concepts: list its links, and draw it.

    Example: colexis semantic-map TREE WOOD FIREWOOD FOREST FIRE --language Russian --svg map.svg
    """
    result = project.semantic_map(
        members,
        language,
        min_families=min_families,
        seed=seed,
        include_chance=include_chance,
        svg=svg,
        force=force,
        **omit_concept_scope(filters),
    )
    columns = [*LABEL_COLUMNS, "languages", "colexifying", "families", "colexifying_families"]
    print_summary(result.edges, format, columns, limit)
    if language and format is Format.table:
        for word in result.words.itertuples():
            if len(word.labels) > 1:
                log.info("%s: %s", "/".join(word.forms), ", ".join(word.labels))
