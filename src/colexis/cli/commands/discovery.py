"""The commands that search all pairs of concepts."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.output import (
    LABEL_COLUMNS,
    Format,
    is_wide,
    print_summary,
)
from colexis.cli.registration import register_command
from colexis.filters import FilterOptions
from colexis.progress import log

if TYPE_CHECKING:
    from colexis.project import Project

_FINDING_COLUMNS = [*LABEL_COLUMNS, "area", "dataset", "rate_inside", "rate_outside", "p_value"]
_ROWS_PER_KIND = 10

MaxQOption = Annotated[float, Option(help="The maximum q-value of a printed row.")]
MinFamiliesOption = Annotated[
    int, Option(min=1, help="The minimum number of families that colexify a pair.")
]


@register_command("search")
def discover(
    project: Project,
    filters: FilterOptions,
    format: Format,
    areas: options.AreasOption = None,
    min_families: MinFamiliesOption = 3,
    max_q: MaxQOption = 1.0,
    limit: options.LimitOption = None,
    by_dataset: options.ByDatasetOption = False,
    across_datasets: options.AcrossDatasetsOption = False,
    method: options.MethodOption = None,
) -> None:
    """Test every pair against every named area, or against the areas given, best first.

    A pair is listed once, at its best area. `replications` counts the independent sources in which
    the test is significant by itself.

    Example: colexis discover --max-q 0.05 --format csv
    """
    rows = project.discover(
        options.parse_areas(areas),
        min_families=min_families,
        max_q=max_q,
        by_dataset=by_dataset,
        across_datasets=across_datasets,
        method=method,
        **filters,
    )
    last_columns = ["languages"] if by_dataset else ["q_value", "robust", "replications"]
    print_summary(rows, format, [*_FINDING_COLUMNS, *last_columns], limit, width=23)


@register_command("search")
def clusters(
    project: Project,
    filters: FilterOptions,
    format: Format,
    min_families: MinFamiliesOption = 3,
    max_q: MaxQOption = 1.0,
    limit: options.LimitOption = None,
) -> None:
    """Find colexifications shared by neighbouring families, in no given area, best first.

    Example: colexis clusters --max-q 0.05
    """
    rows = project.clusters(min_families=min_families, max_q=max_q, **filters)
    print_summary(rows, format, [*_FINDING_COLUMNS, "q_value"], limit)


@register_command("search")
def rank(
    project: Project,
    filters: FilterOptions,
    format: Format,
    kind: Annotated[
        str | None, Option(help="Only universal, areal, inherited, recurrent or homonymy.")
    ] = None,
    min_families: MinFamiliesOption = 1,
    min_attested: Annotated[
        int, Option(min=1, help="The minimum number of families with words for both concepts.")
    ] = 20,
    limit: options.LimitOption = None,
) -> None:
    """Classify pairs as universal, areal, inherited, recurrent or likely homonymy.

    A pair is likely homonymy unless more families have it than chance gives (q_chance < .05).

    Example: colexis rank --kind inherited
    """
    rows = project.rank(kind=kind, min_families=min_families, min_attested=min_attested, **filters)
    if format is Format.table and not kind and not limit and len(rows):
        counts = [f"{n} {name}" for name, n in rows["kind"].value_counts(sort=False).items()]
        log.info("The first of each kind (%s): see --kind.", ", ".join(counts))
        rows = rows.groupby("kind").head(_ROWS_PER_KIND)
    columns = ["kind", *LABEL_COLUMNS, "families", "colexifying_families", "expected_families"]
    columns += ["area", "family"]
    print_summary(rows, format, columns, limit, width=15)


@register_command("search")
def stability(
    project: Project,
    filters: FilterOptions,
    format: Format,
    min_families: MinFamiliesOption = 3,
    seed: options.SeedOption = 0,
) -> None:
    """Compare the shares of descent and geography in matched core and peripheral pairs.

    Example: colexis stability --dataset panlex
    """
    rows = project.stability(min_families=min_families, seed=seed, **filters)
    print_summary(rows, format, rows.columns.drop(["diffusion_low", "diffusion_high"]))


@register_command("search")
def communities(
    project: Project,
    filters: FilterOptions,
    format: Format,
    concept: Annotated[str | None, Argument(help="List this concept's community.")] = None,
    min_families: MinFamiliesOption = 3,
    seed: options.SeedOption = 0,
    wide: options.WideOption = None,
    include_chance: options.IncludeChanceOption = False,
    limit: options.LimitOption = None,
) -> None:
    """Group concepts into communities, by Infomap on the families that colexify them.

    The wide layout has a row for each community, and the long one a row for each concept.

    Example: colexis communities TREE
    """
    wide = bool(wide) if concept else is_wide(wide, format)
    rows = project.communities(
        concept,
        min_families=min_families,
        seed=seed,
        wide=wide,
        include_chance=include_chance,
        **filters,
    )
    print_summary(rows, format, [name for name in rows if name != "synsets"], limit, width=60)
