"""The commands that name areas."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from colexis.cli import options
from colexis.cli.output import (
    Format,
    print_summary,
)
from colexis.cli.registration import register_command

if TYPE_CHECKING:
    from pandas import DataFrame

    from colexis.project import Project


def _print_areas(rows: DataFrame, format: Format) -> None:
    print_summary(rows, format, rows.columns, limit=len(rows), width=50)


@register_command("area")
def areas(project: Project, format: Format) -> None:
    """List the named areas: macroareas, bundled areas and your own.

    Example: colexis areas --format csv
    """
    _print_areas(project.areas(), format)


@register_command("area")
def save_area(
    project: Project,
    format: Format,
    name: Annotated[str, Argument(help="A new name, or that of the area to replace.")],
    area: Annotated[str, Argument(help=options.AREA_HELP)],
) -> None:
    """Name an area, or edit a named one.

    Example: colexis save-area Sahul "Sahul - family:Austronesian"
    """
    _print_areas(project.save_area(name, options.parse_area(area)), format)


@register_command("area")
def delete_area(
    project: Project, format: Format, name: Annotated[str, Argument(help="A saved area.")]
) -> None:
    """Delete a saved area. A bundled area that you edited is restored.

    Example: colexis delete-area Sahul
    """
    _print_areas(project.delete_area(name), format)
