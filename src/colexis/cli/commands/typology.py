"""The commands that study one colexification."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from colexis.cli import options
from colexis.cli.output import (
    LABEL_COLUMNS,
    Format,
    print_summary,
)
from colexis.cli.registration import register_command
from colexis.filters import FilterOptions
from colexis.progress import log

if TYPE_CHECKING:
    from colexis.project import Project


@register_command("pair")
def areal(
    project: Project,
    filters: FilterOptions,
    format: Format,
    a: options.ConceptArgument,
    b: options.ConceptArgument,
    areas: options.AreasOption = None,
    by_dataset: options.ByDatasetOption = False,
    across_datasets: options.AcrossDatasetsOption = False,
    method: options.MethodOption = None,
) -> None:
    """Test one colexification in each macroarea, or in the areas given.

    The one-sided p-value and the effect, with its 95% interval, are controlled for descent and
    for the dataset. They rest on the `tested` languages, inside vs outside. The rates are plain
    shares of the languages that have both concepts.

    Example: colexis areal FIRE TREE --area "Sahul - family:Austronesian"
    """
    rows = project.areal(
        a,
        b,
        options.parse_areas(areas),
        by_dataset=by_dataset,
        across_datasets=across_datasets,
        method=method,
        advise=True,
        **filters,
    )
    columns = ["area", "dataset", "languages", "colexifying", "rate_inside", "rate_outside"]
    columns += ["tested", "p_value"]
    columns += ["compared"] if by_dataset else ["effect", "effect_low", "effect_high"]
    if format is Format.table:
        sizes = rows[["tested", "tested_outside"]].to_numpy()
        rows = rows.assign(tested=[f"{inside} vs {outside}" for inside, outside in sizes])
    print_summary(rows, format, columns, limit=len(rows))
    if format is Format.table and not by_dataset:
        for row in rows.dropna(subset="note").itertuples():
            log.info("%.40s: %s", row.area, row.note)


@register_command("pair")
def states(
    project: Project,
    filters: FilterOptions,
    format: Format,
    a: options.ConceptArgument,
    b: options.ConceptArgument,
    by: Annotated[Literal["language", "variety"], Option(help="The unit of a row.")] = "language",
    limit: options.LimitOption = None,
) -> None:
    """List each language's state and forms for two concepts, colexifying languages first.

    Example: colexis states EYE SEED --within Australia
    """
    rows = project.states(a, b, by, **filters)
    columns = ["name", "family", "state", "shared", "forms_a", "forms_b"]
    print_summary(rows, format, columns, limit, width=20)
    state_counts = rows["state"].value_counts(sort=False).items()
    log.info(", ".join(f"{state}: {count}" for state, count in state_counts))


@register_command("pair")
def related_pairs(
    project: Project,
    filters: FilterOptions,
    format: Format,
    a: options.ConceptArgument,
    b: options.ConceptArgument,
    area: Annotated[str, Option(help=options.AREA_HELP)] = "world",
) -> None:
    """Suggest colexifications of either concept for which an area has more data.

    Example: colexis related-pairs FIRE FIREWOOD --area Sahul
    """
    rows = project.related_pairs(a, b, options.parse_area(area), **filters)
    columns = [*LABEL_COLUMNS, "families", "stands_in", "q_chance", "languages", "colexifying"]
    print_summary(rows, format, columns)
