"""The concepts and the area of the Map page, and the languages that they select."""

from dataclasses import dataclass
from typing import Any

from colexis.dashboard import messages
from colexis.dashboard.components import text
from colexis.dashboard.context import PageContext, Result, TableResult
from colexis.errors import InputError
from colexis.filters import omit_concept_scope


@dataclass(frozen=True)
class MapSelection:
    """`concepts` are results of `describe_concept`. `area` is an area expression, or empty.

    `test_options` are keyword arguments of the areal test.
    """

    concepts: list[dict[str, Any]]
    area: str
    test_options: dict[str, Any]

    @property
    def ids(self) -> list[str]:
        return [concept["synset"] for concept in self.concepts]

    @property
    def labels(self) -> list[str]:
        return [concept["label"] for concept in self.concepts]

    @property
    def is_pair(self) -> bool:
        return len(self.concepts) == 2

    @property
    def names(self) -> list[str]:
        """The arguments for `Project`. A pattern is spelled with them, so those are labels."""
        return self.ids if self.is_pair else self.labels

    @property
    def category_column(self) -> str:
        return "state" if self.is_pair else "pattern"


def list_languages(context: PageContext, selection: MapSelection, area: str = "") -> TableResult:
    """Return the state or pattern of each language, or only of those in `area`."""
    options = context.data_filter.restrict_to_area(area).to_options()
    try:
        if selection.is_pair:
            a, b = selection.ids
            return context.call(context.project.states, a, b, **options)
        # The notes would only say that each label names its own concept.
        with messages.collect_notes():
            patterns = context.project.patterns
            return context.call(patterns, selection.labels, **omit_concept_scope(options))
    except InputError:
        if not area:
            raise
        # An invalid `area` raises again. Otherwise it contains no selected language.
        context.project.area(area)
        return Result(list_languages(context, selection).value[:0], "")


def format_area(area: str) -> str:
    if area.startswith("polygon:"):
        return "the drawn area"
    return text.truncate(area.removeprefix("family:"), 40)
