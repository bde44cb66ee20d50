"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from colexis.cli.output import DEFAULT_ROW_LIMIT
from colexis.filters import ConceptScope, Relation


def parse_area(text: str) -> str | Path:
    """Return `text` as a path if it names a GeoJSON file, and otherwise unchanged."""
    return Path(text) if text.lower().endswith((".geojson", ".json")) else text


def parse_areas(texts: list[str] | None) -> list[str | Path]:
    return [parse_area(text) for text in texts or []]


AREA_HELP = (
    "A name from `colexis areas`, circle:LAT,LON,KM, polygon:LAT,LON;LAT,LON;…, languages:A,B, "
    "family:NAME, several of those joined by ' + ', ' & ' or ' - ', or a GeoJSON file."
)
LANGUAGE_HELP = "An ISO code, Glottocode, variety id or name."

DatasetsOption = Annotated[
    list[str] | None, Option("--dataset", help="Use only this dataset. May be repeated.")
]
_ExcludeDatasetsOption = Annotated[
    list[str] | None, Option("--exclude-dataset", help="Omit this dataset. May be repeated.")
]
_ConceptsOption = Annotated[
    ConceptScope | None,
    Option(
        help="Concepticon's and wordlists' concepts, as in analyses by default, or all synsets."
    ),
]
_WithinOption = Annotated[
    list[str] | None,
    Option(callback=parse_areas, help="Use only the languages of this area or family."),
]
_ReconstructedOption = Annotated[
    bool, Option("--reconstructed", help="Count reconstructed languages too.")
]
_RelationOption = Annotated[
    Relation,
    Option(
        help="What links two concepts: one word, the first's word inside the second's, a shared "
        "part, or full or affix in either direction."
    ),
]
_ExcludeHomonymsOption = Annotated[
    bool, Option("--exclude-homonyms", help="Count a dictionary's homonyms as different words.")
]
#: The annotation and default of the option for each field of `DataFilter`.
FILTER_OPTIONS: dict[str, tuple[Any, Any]] = {
    "datasets": (DatasetsOption, None),
    "exclude_datasets": (_ExcludeDatasetsOption, None),
    "concepts": (_ConceptsOption, None),
    "within": (_WithinOption, None),
    "reconstructed": (_ReconstructedOption, False),
    "exclude_homonyms": (_ExcludeHomonymsOption, False),
    "relation": (_RelationOption, "full"),
}

ConceptArgument = Annotated[
    str, Argument(help="A synset id, Concepticon gloss or label, or several joined by |.")
]
LanguageArgument = Annotated[str, Argument(help=LANGUAGE_HELP)]
PairsArgument = Annotated[Path, Argument(help="A table with two words on each row.")]
LanguageOption = Annotated[str, Option("--language", "-l", help=LANGUAGE_HELP)]
BenchmarkLanguageOption = Annotated[
    str | None, Option("--language", "-l", help="The words' language, if no file names it.")
]
AreasOption = Annotated[list[str] | None, Option("--area", help=f"{AREA_HELP} May be repeated.")]
AcrossDatasetsOption = Annotated[
    bool, Option("--across-datasets", help="Compare across datasets, matching on richness alone.")
]
MethodOption = Annotated[
    Literal["permutation", "phylogenetic"] | None,
    Option(
        help="The exact test over families, or the model over the tree and geography. By default, "
        "a search over many families is exact, and other tests use the model."
    ),
]
ByDatasetOption = Annotated[bool, Option("--by-dataset", help="Split each result by dataset.")]
ForceOption = Annotated[
    bool, Option("--force", help="Also replace files that colexis did not export.")
]
IncludeChanceOption = Annotated[
    bool, Option("--include-chance", help="Also use the pairs that do not exceed chance.")
]
SeedOption = Annotated[int, Option(min=0, help="The seed of the random numbers.")]
LimitOption = Annotated[
    int | None,
    Option(min=1, help=f"The maximum number of rows. A table has {DEFAULT_ROW_LIMIT} by default."),
]
WideOption = Annotated[
    bool | None,
    Option("--wide/--long", help="The layout: wide for a table, long for CSV and JSON."),
]
