"""The commands of the phylogenetic and spatial model."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from colexis.cli import options
from colexis.cli.commands.discovery import MinFamiliesOption
from colexis.cli.output import LABEL_COLUMNS, Format, print_summary
from colexis.cli.registration import register_command
from colexis.filters import FilterOptions

if TYPE_CHECKING:
    from colexis.project import Project

_OptionalConcept = Annotated[str | None, Argument(help="A concept. Without any, all pairs.")]


@register_command("pair")
def decompose(
    project: Project,
    filters: FilterOptions,
    format: Format,
    a: _OptionalConcept = None,
    b: _OptionalConcept = None,
    min_families: MinFamiliesOption = 3,
    seed: options.SeedOption = 0,
    limit: options.LimitOption = None,
) -> None:
    """Divide a pair's distribution, or every pair's, into descent, geography and source.

    The rest is particular to each language. CSV and JSON have the 95% intervals.

    Example: colexis decompose BARK SKIN
    """
    rows = project.decompose(a, b, min_families=min_families, seed=seed, **filters)
    shares = ["descent_share", "geography_share", "dataset_share", "range_km"]
    print_summary(rows, format, [*LABEL_COLUMNS, "colexifying", *shares, "status"], limit, width=38)


@register_command("pair")
def predict(
    project: Project,
    filters: FilterOptions,
    format: Format,
    a: options.ConceptArgument,
    b: options.ConceptArgument,
    limit: options.LimitOption = None,
) -> None:
    """Give each language's probability of a colexification, the most surprising languages first.

    A probability rests on the other languages only. Languages with no data come last.

    Example: colexis predict FIRE TREE --within Sahul
    """
    columns = ["name", "family", "state", "shared", "probability", "low", "high", "surprise"]
    print_summary(project.predict(a, b, **filters), format, columns, limit, width=20)
