"""The filter that selects the part of a project's data that an analysis uses."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, Unpack, get_args

from colexis.arguments import PathArgument, ensure_list
from colexis.errors import InputError

ConceptScope = Literal["comparable", "all"]
Relation = Literal["full", "affix", "overlap", "loose"]


class EvidenceOptions(TypedDict, total=False):
    """The filter keywords of a `Project` method whose `concepts` parameter names the concepts."""

    datasets: str | Iterable[str] | None
    exclude_datasets: str | Iterable[str] | None
    within: PathArgument | Iterable[PathArgument] | None
    reconstructed: bool
    relation: Relation
    exclude_homonyms: bool


class FilterOptions(EvidenceOptions, total=False):
    """The keyword arguments from which `Project` methods create a `DataFilter`."""

    concepts: ConceptScope | None


def omit_concept_scope(options: EvidenceOptions) -> EvidenceOptions:
    """Return `options` without the `concepts` filter, which named concepts override."""
    remaining: Any = {name: value for name, value in options.items() if name != "concepts"}
    return remaining


@dataclass(frozen=True)
class DataFilter:
    """A selection of datasets, languages and concepts. It is hashable, to serve as a cache key.

    Attributes:
        datasets: The names of the datasets to use. Empty selects all.
        within: Area definitions or GeoJSON paths. A language must lie in every one.
        reconstructed: Whether reconstructed languages count.
        exclude_datasets: The names of the datasets to omit.
        concepts: "comparable" selects the concepts of Concepticon and of wordlists, and "all" adds
            the other synsets. None is "comparable" in typological analyses, and otherwise "all".
        relation: What links two concepts: one word ("full"), the first's word inside the second's
            ("affix"), a shared part ("overlap"), or full or affix in either direction ("loose").
        exclude_homonyms: Whether words that a dictionary numbers as homonyms count as different.
    """

    datasets: tuple[str, ...] = ()
    within: tuple[str | Path, ...] = ()
    reconstructed: bool = False
    exclude_datasets: tuple[str, ...] = ()
    concepts: ConceptScope | None = None
    relation: Relation = "full"
    exclude_homonyms: bool = False

    @classmethod
    def from_options(cls, **options: Unpack[FilterOptions]) -> Self:
        """Validate and normalize the filter keywords of a public method."""
        field_names = [field.name for field in fields(cls)]
        if unknown_names := sorted(options.keys() - field_names):
            raise InputError(
                f"Unknown parameter {unknown_names[0]!r}. The filters are {', '.join(field_names)}."
            )
        if (scope := options.get("concepts") or None) not in (None, *get_args(ConceptScope)):
            raise InputError(f"`concepts={scope!r}` is not valid. Choose comparable or all.")
        if (relation := options.get("relation") or "full") not in get_args(Relation):
            choices = ", ".join(get_args(Relation))
            raise InputError(f"`relation={relation!r}` is not valid. Choose from {choices}.")
        areas = ensure_list(options.get("within") or ())
        return cls(
            datasets=_sort_names(options.get("datasets")),
            within=tuple(map(_normalize_area, areas)),
            reconstructed=bool(options.get("reconstructed")),
            exclude_datasets=_sort_names(options.get("exclude_datasets")),
            concepts=scope,
            relation=relation,
            exclude_homonyms=bool(options.get("exclude_homonyms")),
        )

    def to_options(self) -> FilterOptions:
        """Return the fields that differ from their defaults, as keywords for `from_options`."""
        options: Any = {
            field.name: list(value) if isinstance(value, tuple) else value
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        }
        return options

    def restrict_to_area(self, area: PathArgument | None) -> Self:
        """Return a filter that also requires languages to lie in `area`, if one is given."""
        return replace(self, within=(*self.within, _normalize_area(area))) if area else self

    def __str__(self) -> str:
        options = self.to_options().items()
        return ", ".join(f"`{name}={value!r}`" for name, value in options) or "no filter"


def _sort_names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    return tuple(sorted(set(ensure_list(names or ()))))


def _normalize_area(area: PathArgument) -> str | Path:
    return area if isinstance(area, str) else Path(area)
