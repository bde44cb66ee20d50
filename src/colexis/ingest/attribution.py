"""Read the licence and citation files in a wordnet's directory."""

import re

from colexis.ingest.source import Source


def read_citation(source: Source) -> str:
    """Return the BibTeX entries of the citation.bib next to `source`."""
    text = _read_sibling(source, "citation.bib")
    match = re.search(r"^\s*@", text, re.MULTILINE)
    return text[match.start() :].strip() if match else ""


def read_licence(source: Source) -> str:
    return _read_sibling(source, "LICENSE").strip().partition("\n")[0].strip()


def _read_sibling(source: Source, name: str) -> str:
    # A stray Latin-1 byte in these files must not fail the ingest.
    file = source.find_sibling(name)
    return file.path.read_text(encoding="utf-8-sig", errors="replace") if file else ""
