"""The commands that describe and compare languages."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.output import (
    DEFAULT_ROW_LIMIT,
    LABEL_COLUMNS,
    Format,
    print_summary,
)
from colexis.cli.registration import register_command
from colexis.filters import FilterOptions
from colexis.progress import log

if TYPE_CHECKING:
    from colexis.project import Project

_GROUP_HELP = "A language (ISO code, Glottocode, variety id or name), a family or an area."
_COUNT_COLUMNS = ["languages", "colexifying", "families", "colexifying_families"]

PredictorOption = Annotated[
    str | None, Option(help="The area or family to predict from, if not its macroarea.")
]


@register_command("language")
def compare(
    project: Project,
    filters: FilterOptions,
    format: Format,
    first: Annotated[str, Argument(help=_GROUP_HELP)],
    second: Annotated[
        str | None, Argument(help="Another. By default, the first's nearest neighbours.")
    ] = None,
    neighbours: Annotated[int, Option(min=1, help="The number of neighbours.")] = 10,
    summary: Annotated[
        bool, Option("--summary", help="Print a row for each language compared with.")
    ] = False,
    limit: options.LimitOption = None,
) -> None:
    """Compare two languages or areas, or a language with its neighbours, pair by pair.

    Only pairs for which both sides have words count. A table shows each side's languages as
    colexifying/attesting.

    Example: colexis compare German French
    """
    rows = project.compare(first, second, neighbours=neighbours, summary=summary, **filters)
    if summary:
        return print_summary(rows, format, rows.columns[1:], limit)
    if format is Format.table:
        for side in ("first", "second"):
            counts = rows[[f"colexifying_{side}", f"languages_{side}"]].astype(str).to_numpy()
            rows[side] = list(map("/".join, counts))
    columns = [*LABEL_COLUMNS, "first", "second", "world_families"]
    columns += ["p_value", "q_value"] if "p_value" in rows else ["forms_first", "forms_second"]
    print_summary(rows, format, columns, limit, width=20)
    if not second:
        log.info("See also --summary, and the commands `expected` and `elicit`.")


@register_command("language")
def profile(
    project: Project, filters: FilterOptions, format: Format, language: options.LanguageArgument
) -> None:
    """List a language's varieties, with their family, location, sources and sizes.

    Example: colexis profile Finnish
    """
    rows = project.profile(language, **filters)
    columns = ["variety", "name", "family", "macroarea", "concepts", "colexifications", "richness"]
    print_summary(rows, format, columns, limit=len(rows), width=60)


@register_command("language")
def colexifications(
    project: Project,
    filters: FilterOptions,
    format: Format,
    language: options.LanguageArgument,
    limit: options.LimitOption = None,
) -> None:
    """List a language's colexifications with their forms, the most widely shared first.

    Example: colexis colexifications Hausa
    """
    limit = limit or (DEFAULT_ROW_LIMIT if format is Format.table else None)
    rows = project.colexifications(language, limit=limit, **filters)
    print_summary(rows, format, [*LABEL_COLUMNS, "forms", *_COUNT_COLUMNS], limit, width=18)
    if len(rows) == limit:
        log.info("The first %d rows: see --limit, or --format csv for all.", limit)


@register_command("language")
def expected(
    project: Project,
    filters: FilterOptions,
    format: Format,
    language: options.LanguageArgument,
    area: PredictorOption = None,
    min_rate: Annotated[float, Option(help="The minimum expected rate of a pair.")] = 0.1,
    limit: options.LimitOption = None,
) -> None:
    """List the colexifications that a language's area predicts, those that it lacks first.

    Example: colexis expected Tauya --area Sahul
    """
    rows = project.expected(language, area, min_rate=min_rate, **filters)
    columns = [*LABEL_COLUMNS, "state", "forms", "languages", "colexifying", "expected"]
    print_summary(rows, format, columns, limit, width=22)


@register_command("language")
def elicit(
    project: Project,
    filters: FilterOptions,
    format: Format,
    language: options.LanguageArgument,
    area: PredictorOption = None,
    limit: options.LimitOption = None,
) -> None:
    """List the concepts most worth eliciting next, by the colexifications that they may show.

    Example: colexis elicit Tauya --limit 20
    """
    rows = project.elicit(language, area, **filters)
    print_summary(rows, format, rows.columns, limit, width=45)
