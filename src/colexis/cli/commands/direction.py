"""The command for the direction of affix colexifications."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.output import LABEL_COLUMNS, Format, print_summary
from colexis.cli.registration import register_command
from colexis.filters import FilterOptions

if TYPE_CHECKING:
    from colexis.project import Project

_OptionalConcept = Annotated[str | None, Argument(help="A concept. Omit both for all pairs.")]


@register_command("pair")
def direction(
    project: Project,
    filters: FilterOptions,
    format: Format,
    a: _OptionalConcept = None,
    b: _OptionalConcept = None,
    min_families: Annotated[
        int, Option(min=1, help="For all pairs: the minimum number of families with a direction.")
    ] = 3,
    limit: options.LimitOption = None,
) -> None:
    """Tell which concept's word is built on the other's, for one pair or for all.

    A family counts as forward if the source's word is more often part of the target's than the
    reverse. A small p-value says that one direction prevails, and exceeds chance.

    Example: colexis direction SKIN BARK
    """
    rows = project.direction(a, b, min_families=min_families, **filters)
    columns = [*LABEL_COLUMNS, "families_forward", "families_backward", "p_value", "q_value"]
    print_summary(rows, format, [*columns, "example"], limit, width=36)
