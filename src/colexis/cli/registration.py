"""The decorator that registers a command and supplies the options that commands share."""

import inspect
from annotationlib import Format as AnnotationFormat
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from colexis.cli.options import FILTER_OPTIONS
from colexis.cli.output import Format, print_rows

#: The sections of `colexis --help`, in order.
SECTIONS = {
    "data": "Build a project",
    "graph": "Query the graph",
    "pair": "Study one colexification",
    "search": "Search all pairs",
    "language": "Describe and compare languages",
    "domain": "Study a set of concepts",
    "area": "Name areas",
    "model": "Train and use embeddings",
    "experiment": "Reproduce the papers",
    "export": "Export, draw and cite",
}
#: The names of the commands in each section.
COMMAND_NAMES: dict[str, list[str]] = defaultdict(list)

_PROJECT_OPTION = Annotated[Path, typer.Option("--project", help="The project's directory.")]
_FORMAT_OPTION = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
]


class _SectionedGroup(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for section, title in SECTIONS.items():
            with formatter.section(title):
                names = COMMAND_NAMES[section]
                formatter.write_dl([(n, self.commands[n].get_short_help_str(200)) for n in names])


app = typer.Typer(
    cls=_SectionedGroup,
    help="Colexification graphs, areal typology and Syn2Vec embeddings. Start with `colexis demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def register_command[F: Callable[..., Any]](section: str) -> Callable[[F], F]:
    """Return a decorator that adds a function to `section` of the command line.

    Three parameters of the function are supplied by name: `project` is the `Project` that
    --project names, `filters` holds the options in `FILTER_OPTIONS`, and `format` is --format.
    Rows that the function returns are printed in that format.
    """

    def register(function: F) -> F:
        signature = inspect.signature(function, annotation_format=AnnotationFormat.FORWARDREF)
        declared = signature.parameters
        shared: dict[str, tuple[Any, Any]] = dict(FILTER_OPTIONS) if "filters" in declared else {}
        shared["project"] = (_PROJECT_OPTION, Path("colexis-project"))
        if "format" in declared or signature.return_annotation is not None:
            shared["format"] = (_FORMAT_OPTION, Format.table)

        def run_command(**arguments: Any) -> None:
            # Imported here, so that `colexis --help` does not wait for pandas.
            from colexis.project import Project

            arguments["project"] = Project(arguments["project"])
            if "filters" in declared:
                arguments["filters"] = {name: arguments.pop(name) for name in FILTER_OPTIONS}
            rows = function(**{name: arguments[name] for name in declared})
            if rows is not None:
                print_rows(rows, arguments["format"])

        parameters = [
            p for p in declared.values() if p.name not in ("project", "filters", "format")
        ]
        parameters += [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind
            )
            for name, (kind, default) in shared.items()
        ]
        run_command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run_command.__annotations__ = {p.name: p.annotation for p in parameters}
        name = function.__name__.replace("_", "-")
        app.command(name, help=function.__doc__)(run_command)
        COMMAND_NAMES[section].append(name)
        return function

    return register
