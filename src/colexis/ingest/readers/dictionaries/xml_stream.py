"""Stream the elements of an XML dictionary."""

from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers.expat import ErrorString

from colexis.ingest.source import Source


def iterate_elements(source: Source, tags: Collection[str]) -> Iterator[Element]:
    """Yield the outermost elements named in `tags`, without namespaces, and then clear them.

    ElementTree loads no DTD or external entity, and Expat limits entity expansion.
    """
    source.check_size()
    depth = 0
    try:
        with source.path.open("rb") as stream:
            for event, element in iterparse(stream, ("start", "end")):
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]
                    depth += element.tag in tags
                elif element.tag in tags and not (depth := depth - 1):
                    yield element
                    element.clear()
    except ParseError as error:
        cause = f"this XML cannot be read ({ErrorString(error.code)}). Correct or export it again."
        raise source.create_error(cause, error.position[0]) from None
    except (LookupError, ValueError) as error:
        raise source.create_error(f"this XML cannot be read ({error}). Save it as UTF-8.") from None


def get_text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
