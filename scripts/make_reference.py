"""Write docs/reference/commands.md and python.md from the commands' help and `Project`.

With --check, write nothing, and exit with 1 if either page is out of date.
"""

import inspect
import re
import sys
from annotationlib import Format
from pathlib import Path

import typer

from colexis import Project
from colexis.cli import app
from colexis.cli.options import FILTER_OPTIONS
from colexis.cli.registration import COMMAND_NAMES, SECTIONS
from colexis.filters import FilterOptions

REFERENCE_DIRECTORY = Path(__file__).parents[1] / "docs" / "reference"
COMMANDS = typer.main.get_command(app).commands
COMMANDS_INTRODUCTION = """# Command reference

<!-- Written by scripts/make_reference.py. -->

Every command takes `--project DIR` after its name (default `./colexis-project`). Those that print
rows take `--format table|csv|json`; JSON is a list of objects. Rows go to standard output, notes
and progress to standard error. Bad input exits with 2, any other failure with 1, Ctrl-C with 130.

A language is an ISO 639-1 or 639-3 code, a Glottocode, a variety id or a name, in any case. A
concept is a synset id, a Concepticon gloss or a label, tried in that order. Each command is also a
[method of `Project`](python.md)."""
PYTHON_INTRODUCTION = """# Python reference

<!-- Written by scripts/make_reference.py. -->

`colexis.Project(path="colexis-project")` has a method for each [command](commands.md), and a few
more. Bad input raises `colexis.InputError`, a subclass of `colexis.ColexisError`. Notes go to the
logger `colexis`. The properties `lexicon`, `graph` and `models` are described under
[projects](../guide/projects.md).

| Type | Meaning |
|---|---|
| `PathArgument` | `str` or `os.PathLike` |
| `AreaArgument`, `Areas` | an area's definition or the `Path` of a GeoJSON file; one or several |
| `Domain` | the name of a saved domain or semantic field, or several concepts |
| `Pairs` | a DataFrame or an iterable of word pairs |
| `LanguageFiles` | a path or `"LANGUAGE=FILE"`, a list of those, or a dict of paths |"""


def render_table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    escaped = [[cell.replace("|", "\\|") for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in escaped) if rows else ""


def render_options(parameters):
    rows = []
    for parameter in parameters:
        if parameter.param_type_name == "argument":
            name = (parameter.metavar or parameter.name.upper()) + "…" * (parameter.nargs == -1)
        else:
            name = ", ".join([*parameter.opts, *parameter.secondary_opts])
        has_default = parameter.default is not None and parameter.default is not False
        default = "required" if parameter.required else f"`{parameter.default}`" * has_default
        rows.append([f"`{name}`", parameter.help or "", default])
    return render_table(["Argument", "Meaning", "Default"], rows)


def render_command(name):
    description, _, example = inspect.cleandoc(COMMANDS[name].help).partition("Example: ")
    description = re.sub(r"\x08\n(.*?)\n\n", r"```text\n\1\n```\n\n", description, flags=re.S)
    parameters = COMMANDS[name].params
    has_filters = {parameter.name for parameter in parameters} >= FILTER_OPTIONS.keys()
    shared_names = {"project", "format", "help", *(FILTER_OPTIONS if has_filters else ())}
    return [
        f"### {name}",
        description.strip(),
        "It takes the [filters](#filters)." * has_filters,
        render_options([item for item in parameters if item.name not in shared_names]),
        f"```console\n$ {example.strip()}\n```",
    ]


def render_commands_page():
    filters = [item for item in COMMANDS["areal"].params if item.name in FILTER_OPTIONS]
    blocks = [COMMANDS_INTRODUCTION, "## Filters", render_options(filters)]
    for section, title in SECTIONS.items():
        blocks.append(f"## {title}")
        for name in COMMAND_NAMES[section]:
            blocks += render_command(name)
    return blocks


def get_option_help(command_name):
    """Return the help of each option of the command, which also describes its parameter."""
    parameters = COMMANDS[command_name].params if command_name in COMMANDS else []
    return {item.name: (item.help or "").removesuffix(" May be repeated.") for item in parameters}


def render_method(name, method):
    signature = inspect.signature(method, annotation_format=Format.STRING)
    parameters = list(signature.parameters.values())[1:]
    descriptions = get_option_help(name.replace("_", "-"))
    descriptions |= {"filters": "The [filters](#filters).", "more": "More of the same."}
    descriptions["limit"] = "The maximum number of rows."
    call = inspect.Signature([item.replace(annotation=item.empty) for item in parameters])
    rows = [[f"`{p.name}`", f"`{p.annotation}`", descriptions.get(p.name, "")] for p in parameters]
    return [
        f"## {name}",
        f"`project.{name}{call} -> {signature.return_annotation}`",
        inspect.getdoc(method),
        render_table(["Parameter", "Type", "Meaning"], rows),
    ]


def render_python_page():
    types = inspect.get_annotations(FilterOptions, format=Format.STRING)
    rows = [[f"`{n}`", f"`{kind}`", get_option_help("areal")[n]] for n, kind in types.items()]
    blocks = [PYTHON_INTRODUCTION, "## Filters", render_table(["Keyword", "Type", "Meaning"], rows)]
    for name, method in vars(Project).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            blocks += render_method(name, method)
    return blocks


if __name__ == "__main__":
    pages = {"commands.md": render_commands_page(), "python.md": render_python_page()}
    for file_name, blocks in pages.items():
        path, text = REFERENCE_DIRECTORY / file_name, "\n\n".join(filter(None, blocks)) + "\n"
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is out of date. Run scripts/make_reference.py.")
