"""The commands that query the graph and select its store."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.output import LABEL_COLUMNS, Format, print_summary
from colexis.cli.registration import register_command
from colexis.errors import InputError
from colexis.filters import FilterOptions
from colexis.store import limits

if TYPE_CHECKING:
    from pandas import DataFrame

    from colexis.project import Project


@register_command("graph")
def neighbours(
    project: Project,
    filters: FilterOptions,
    format: Format,
    word: Annotated[str, Argument(help="A word of the language, or else a concept.")],
    language: Annotated[str | None, Option("--language", "-l", help=options.LANGUAGE_HELP)] = None,
    min_languages: Annotated[int, Option(min=0, help="The minimum number of languages.")] = 1,
    min_families: Annotated[int, Option(min=0, help="The minimum number of families.")] = 0,
    limit: options.LimitOption = None,
) -> None:
    """Show what a concept, or the senses of a word, are colexified with in any language.

    Pairs that exceed chance (q_chance < .05) come first.

    Example: colexis neighbours tree --language English --min-families 2
    """
    rows = project.neighbours(
        word, language, min_languages=min_languages, min_families=min_families, **filters
    )
    columns = [
        *LABEL_COLUMNS,
        "direction",
        "languages",
        "families",
        "expected_families",
        "q_chance",
    ]
    print_summary(rows, format, columns, limit)


@register_command("graph")
def query(
    project: Project,
    name: Annotated[str | None, Argument(help="A named query. Omit it to list them.")] = None,
    cypher: Annotated[str | None, Option(help="Read-only Cypher of your own.")] = None,
    params: Annotated[
        list[str] | None,
        Option("--param", metavar="NAME=VALUE", help="A query parameter. May be repeated."),
    ] = None,
    timeout: Annotated[
        float | None,
        Option(
            help=f"The time limit in seconds: by default {limits.CONSOLE_TIMEOUT:g} for Cypher, "
            f"{limits.NAMED_QUERY_TIMEOUT:g} for a named query."
        ),
    ] = None,
) -> DataFrame:
    """Run a named query, or Cypher of your own, on the graph.

    With --cypher, a value that is JSON (5, true, ["eng", "fra"]) is passed as such, and any other
    as text.

    Example: colexis query who-attests --param source=TREE --param target=WOOD
    """
    parameters = dict(_parse_parameter(text, is_json=cypher is not None) for text in params or [])
    return project.query(name, parameters, cypher=cypher, timeout=timeout)


def _parse_parameter(text: str, is_json: bool) -> tuple[str, Any]:
    name, equals_sign, value = text.partition("=")
    if not equals_sign:
        raise InputError(f"--param takes NAME=VALUE, and {text!r} has no equals sign.")
    try:
        return name.removeprefix("$"), json.loads(value) if is_json else value
    except ValueError:
        return name.removeprefix("$"), value


@register_command("graph")
def store(
    project: Project,
    name: Annotated[str | None, Argument(help="embedded or neo4j.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace another project's graph on the server.")
    ] = False,
) -> DataFrame:
    """Show the store in use, or load the graph into the other store and switch to it.

    The server is the one that NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD name.

    Example: colexis store neo4j
    """
    return project.store(name, replace=replace)
