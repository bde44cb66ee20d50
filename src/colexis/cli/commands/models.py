"""The commands that train, query and evaluate the embedding models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.registration import register_command

if TYPE_CHECKING:
    from pandas import DataFrame

    from colexis.project import Project

WordArgument = Annotated[str, Argument(help="A word or phrase.")]
ModelOption = Annotated[str, Option("--model", help="syn2vec, weighted or enriched.")]
BestModelOption = Annotated[
    str | None,
    Option("--model", help="syn2vec, weighted or enriched. By default, the best available."),
]
SecondLanguageOption = Annotated[
    str | None, Option("--language2", help="The second word's language, if it differs.")
]


@register_command("model")
def embed(
    project: Project,
    model: ModelOption = "syn2vec",
    dimensions: Annotated[int, Option(min=1, help="The length of ProNE's vectors.")] = 300,
    seed: options.SeedOption = 0,
    without: Annotated[list[str] | None, Option(help="A feature to omit. May be repeated.")] = None,
) -> DataFrame:
    """Train a model of the project's graph.

    Example: colexis embed --model weighted
    """
    return project.embed(model, dimensions, seed, without or [])


@register_command("model")
def similar(
    project: Project,
    word: WordArgument,
    language: options.LanguageOption,
    to: Annotated[str | None, Option(help="Find words of this language instead.")] = None,
    model: BestModelOption = None,
    limit: Annotated[int, Option(min=1, help="The number of words to list.")] = 10,
) -> DataFrame:
    """List the words nearest in meaning to a word.

    Example: colexis similar tree --language English --to Finnish
    """
    return project.similar(word, language, to, model, limit)


@register_command("model")
def explain(
    project: Project,
    word1: WordArgument,
    word2: WordArgument,
    language: options.LanguageOption,
    language2: SecondLanguageOption = None,
    model: BestModelOption = None,
    limit: Annotated[int, Option(min=1, help="The number of pairs of senses to show.")] = 5,
) -> DataFrame:
    """Show why two words are close: their senses, the path, and the languages that attest it.

    Example: colexis explain tree wood --language eng
    """
    return project.explain(word1, word2, language, language2, model, limit)


@register_command("model")
def score(
    project: Project,
    pairs: options.PairsArgument,
    language: options.LanguageOption,
    language2: SecondLanguageOption = None,
    model: BestModelOption = None,
) -> DataFrame:
    """Score the similarity of each pair of words in a table.

    Example: colexis score pairs.csv --language eng --format csv
    """
    return project.score(pairs, language, language2, model)


@register_command("model")
def evaluate(
    project: Project,
    paths: Annotated[
        list[Path] | None,
        Argument(help="Tables of word, word, score, or directories. By default, SimLex-999."),
    ] = None,
    language: options.BenchmarkLanguageOption = None,
    language2: SecondLanguageOption = None,
    model: ModelOption = "syn2vec",
    split: Annotated[str, Option(help="The pairs to use, by id: all, odd or even.")] = "all",
    pos: Annotated[
        bool, Option(help="Give weighted and enriched the pairs' parts of speech.")
    ] = True,
    covered_by: Annotated[
        str | None, Option(help="Use only the pairs that this model scores.")
    ] = None,
) -> DataFrame:
    """Correlate a model's similarities with human scores.

    Example: colexis evaluate multisimlex --split even
    """
    return project.evaluate(
        paths or [],
        language=language,
        language2=language2,
        model=model,
        split=split,
        pos=pos,
        covered_by=covered_by,
    )
