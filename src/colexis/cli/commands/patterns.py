"""The commands for patterns of several concepts."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.output import Format, print_summary
from colexis.cli.registration import register_command
from colexis.filters import FilterOptions, omit_concept_scope
from colexis.progress import log

if TYPE_CHECKING:
    from colexis.project import Project


@register_command("domain")
def patterns(
    project: Project,
    filters: FilterOptions,
    format: Format,
    members: Annotated[
        list[str], Argument(metavar="CONCEPTS...", help="Two or more concepts, or unions like A|B.")
    ],
    by: Annotated[
        Literal["language", "variety", "area", "family"],
        Option(help="The unit of a row. For an area or a family, count each pattern."),
    ] = "language",
    areas: options.AreasOption = None,
    test: Annotated[
        str | None,
        Option(metavar="PATTERN", help="Test this pattern, such as TREE=FIRE, or all, in areas."),
    ] = None,
    across_datasets: options.AcrossDatasetsOption = False,
    method: options.MethodOption = None,
    limit: options.LimitOption = None,
) -> None:
    """Show how each language partitions several concepts, and count or test the patterns.

    In "TREE=FIREWOOD / FIRE" one word means the first two concepts, and another the third.

    Example: colexis patterns TREE FIREWOOD FIRE --by area
    """
    rows = project.patterns(
        members,
        by=by,
        areas=options.parse_areas(areas),
        test=test,
        across_datasets=across_datasets,
        method=method,
        **omit_concept_scope(filters),
    )
    width = sum(len(name) + 3 for name in members) * 2
    if test:
        columns = ["pattern", "area", "languages", "colexifying", "rate_inside", "rate_outside"]
        print_summary(rows, format, [*columns, "p_value", "q_value", "effect"], limit, width)
    elif "group" in rows:
        print_summary(rows, format, rows.columns, limit, width)
    else:
        forms = [name for name in rows if name.startswith("forms_")]
        print_summary(
            rows, format, ["name", "family", "pattern", *forms], limit, max(width // 2, 20)
        )
        counts = rows["pattern"].fillna("no data").value_counts(sort=False).items()
        log.info("; ".join(f"{pattern}: {count}" for pattern, count in counts))
