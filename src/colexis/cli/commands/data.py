"""The commands that build, describe and serve a project."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from colexis.cli.output import (
    Format,
    print_rows,
)
from colexis.cli.registration import register_command

if TYPE_CHECKING:
    from pandas import DataFrame

    from colexis.project import Project

StoreOption = Annotated[str | None, Option(help="Also switch to this store: embedded or neo4j.")]
PortOption = Annotated[int, Option(help="The dashboard's port; 0 for any free one.")]
HostOption = Annotated[str, Option(help="The address to listen on; 0.0.0.0 admits other machines.")]


@register_command("data")
def demo(
    project: Project,
    format: Format,
    dashboard: Annotated[bool, Option(help="Serve the dashboard at the end.")] = True,
    store: StoreOption = None,
    port: PortOption = 8501,
    host: HostOption = "127.0.0.1",
) -> None:
    """Build the starter data's graph, embed it, score it and open the dashboard.

    Example: colexis demo --no-dashboard
    """
    project.demo(
        dashboard, store, port=port, host=host, on_scores=lambda rows: print_rows(rows, format)
    )


@register_command("data")
def fetch(
    project: Project,
    names: Annotated[
        list[str] | None,
        Argument(
            help="omw, panlex, lexibank, ids, northeuralex, glottolog, concepticon, multisimlex "
            "(by default, all of these), lexibank2, cross-lingual, simlex, or a Lexibank dataset "
            "such as wold."
        ),
    ] = None,
    mirror: Annotated[
        str | None, Option(metavar="URL|DIR", help="Take the files from here, not GitHub.")
    ] = None,
    list_only: Annotated[bool, Option("--list", help="Only list what can be fetched.")] = False,
) -> DataFrame:
    """Download the full open sources, pinned and checksummed, and ingest them.

    Example: colexis fetch omw northeuralex
    """
    return project.sources() if list_only else project.fetch(names or [], mirror=mirror)


@register_command("data")
def ingest(
    project: Project,
    paths: Annotated[list[Path] | None, Argument(help="Files, archives or directories.")] = None,
    starter: Annotated[bool, Option("--starter", help="Add the starter data.")] = False,
    name: Annotated[str | None, Option(help="The dataset's name, for a single dataset.")] = None,
    keep_case: Annotated[
        bool | None, Option(help="Treat upper and lower case as different letters.")
    ] = None,
    store: StoreOption = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show how each file would be read, and change nothing.")
    ] = False,
    column: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=ROLE",
            help="The role of a column, named by heading or letter: form, concept, language, "
            "ignore and others. Repeatable.",
        ),
    ] = None,
    layout: Annotated[
        Literal["long", "wide", "transposed"] | None,
        Option(help="A row for each word (long), concept (wide) or language (transposed)."),
    ] = None,
    sheet: Annotated[list[str] | None, Option(help="Read only this sheet. Repeatable.")] = None,
    language: Annotated[
        str | None, Option(help="The language of a file that does not name it.")
    ] = None,
    separators: Annotated[
        str | None, Option(help="The characters between the forms in a cell; '' for none.")
    ] = None,
    missing: Annotated[
        list[str] | None, Option(help="Another mark that means no word. Repeatable.")
    ] = None,
    encoding: Annotated[
        str | None, Option(help="The encoding of a text file that is not UTF-8, such as cp1252.")
    ] = None,
    reset_options: Annotated[
        bool, Option("--reset-options", help="Discard the options stored with the dataset.")
    ] = False,
) -> DataFrame:
    """Add datasets to the project, creating it if necessary.

    The options that override how a file is read are stored with its dataset, and reused.

    Example: colexis ingest omw-1.4.zip fieldwork.xlsx
    """
    if invalid := [text for text in column or [] if "=" not in text]:
        raise BadParameter(f"{invalid[0]!r} is not NAME=ROLE.", param_hint="--column")
    return project.ingest(
        paths or [],
        starter=starter,
        name=name,
        keep_case=keep_case,
        store=store,
        dry_run=dry_run,
        columns=dict(text.rsplit("=", 1) for text in column or []),
        layout=layout,
        sheets=sheet,
        language=language,
        separators=separators,
        missing=missing,
        encoding=encoding,
        reset_options=reset_options,
    )


@register_command("data")
def review(
    project: Project,
    apply: Annotated[bool, Option("--apply", help="Apply the edits in review.csv.")] = False,
) -> DataFrame:
    """Show the matches and the forms set aside. Edit the project's review.csv to correct them.

    Example: colexis review --apply
    """
    return project.review(apply=apply)


@register_command("data")
def remove(
    project: Project, datasets: Annotated[list[str], Argument(help="Names, as `info` lists them.")]
) -> DataFrame:
    """Remove datasets from the project.

    Example: colexis remove panlex
    """
    return project.remove(datasets)


@register_command("data")
def rebuild(
    project: Project,
    partial: Annotated[
        bool | None, Option(help="Keep affix and overlap colexifications in the graph.")
    ] = None,
    inferred: Annotated[
        bool | None, Option(help="Expand broad concepts (ARM OR HAND) into inferred edges.")
    ] = None,
    has_word: Annotated[
        bool | None, Option(help="Link each language to the concepts that it has words for.")
    ] = None,
) -> DataFrame:
    """Rebuild the lexicon and the graph from the stored datasets.

    Example: colexis rebuild --partial
    """
    return project.rebuild(partial=partial, inferred=inferred, has_word=has_word)


@register_command("data")
def info(project: Project) -> DataFrame:
    """Describe the project: its sizes, sources and models.

    Example: colexis info --format json
    """
    return project.info()


@register_command("data")
def dashboard(project: Project, port: PortOption = 8501, host: HostOption = "127.0.0.1") -> None:
    """Serve the dashboard until Ctrl-C.

    Example: colexis dashboard --port 8600
    """
    project.dashboard(port, host)
