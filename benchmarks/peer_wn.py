"""The Open Multilingual Wordnet into colexis, and into wn.

wn reads only WN-LMF, so it is given the same senses in that format. They come without definitions
or relations, so it skips work that colexis does for the original files.
"""

from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import quoteattr

from benchmarks.harness import JobContext, Result

_XML_HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""
_SMALL_LANGUAGE = "pol"


def run_benchmark(context: JobContext) -> Iterator[Result]:
    """Time `wn.add`, and `colexis ingest` of the original files and of wn's."""
    language = _SMALL_LANGUAGE if context.small else None
    files = context.get_or_create(
        f"lmf/{language or 'omw'}",
        lambda directory: context.run_function(
            write_lmf, context.ensure_project("omw", trained=False), directory, language
        ),
    )
    peer = context.run_function(add_to_wn, files, context.create_directory())
    yield peer.to_result("wn: `add`, WN-LMF files", note=f"{peer.value} files; no edges are made")
    inputs = {} if context.small else {"the original files": context.data / "omw"}
    for name, path in (inputs | {"the same WN-LMF files": files}).items():
        run = context.run_cli("ingest", path, "--project", context.create_directory() / "project")
        ratio = peer.seconds / run.seconds
        note = f"{ratio:.1f}× as fast, edges and loaded graph included"
        yield run.to_result(f"colexis: `ingest`, {name}", note=note)


def add_to_wn(files: str, database: str) -> int:
    """Add every file to a new wn database, and return how many lexicons it then has."""
    import wn

    wn.config.data_directory = database
    for file in sorted(Path(files).iterdir()):
        wn.add(file, progress_handler=None)
    return len(wn.lexicons())


def write_lmf(project: str, directory: str, only_language: str | None) -> None:
    """Write a WN-LMF file for each language of a project, or for one."""
    from colexis import Project
    from colexis.catalog import load_wordnet_synsets

    senses = Project(project).lexicon.sql(
        """SELECT DISTINCT language, form, ili, pos FROM senses JOIN known ON id = synset
        WHERE language = coalesce($only, language) ORDER BY language, form, pos, ili""",
        {"only": only_language},
        known=load_wordnet_synsets(),
    )
    Path(directory).mkdir()
    for language, rows in senses.groupby("language"):
        lines = _render_lexicon(
            f"omw-{language}", language, rows[["form", "pos", "ili"]].to_numpy()
        )
        text = _XML_HEADER + "\n".join(lines) + "\n</LexicalResource>\n"
        Path(directory, f"{language}.xml").write_text(text, encoding="utf-8")


def _render_lexicon(name: str, language: str, senses: list[tuple[str, str, str]]) -> Iterator[str]:
    entries: dict[tuple[str, str], list[str]] = {}
    for form, pos, ili in senses:
        entries.setdefault((form, pos), []).append(ili)
    yield (
        f'<Lexicon id="{name}" label="{name}" language="{language}" email="" '
        'license="that of its sources" version="1">'
    )
    for number, ((form, pos), synsets) in enumerate(entries.items()):
        yield f'<LexicalEntry id="{name}-w{number}">'
        yield f'<Lemma writtenForm={quoteattr(form)} partOfSpeech="{pos}"/>'
        for ili in synsets:
            yield f'<Sense id="{name}-w{number}-{ili}" synset="{name}-{ili}"/>'
        yield "</LexicalEntry>"
    for ili, pos in {ili: pos for _, pos, ili in senses}.items():
        yield f'<Synset id="{name}-{ili}" ili="{ili}" partOfSpeech="{pos}"/>'
    yield "</Lexicon>"
