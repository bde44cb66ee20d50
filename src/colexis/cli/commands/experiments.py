"""The commands that run the papers' experiments and methods."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from colexis.cli import options
from colexis.cli.registration import register_command

if TYPE_CHECKING:
    from pandas import DataFrame

    from colexis.project import Project

_FILES_HELP = "LANGUAGE=FILE, a file named like cc.fi.300.vec, or a directory of such files"
VectorsArgument = Annotated[list[str], Argument(help=f"Vector files: {_FILES_HELP}.")]
VectorsOption = Annotated[
    list[str] | None, Option(help=f"Static vectors: {_FILES_HELP}. May be repeated.")
]
BertOption = Annotated[bool, Option("--bert", help="Run BERT. Needs the extra `bert`.")]
EncoderOption = Annotated[
    list[str] | None,
    Option(help="A Hugging Face encoder as BERT: NAME, or LANGUAGE=NAME. May be repeated."),
]
CorpusOption = Annotated[
    list[str] | None, Option(help="Sentences for BERT, one a line: LANGUAGE=FILE. May be repeated.")
]
AresOption = Annotated[Path | None, Option(help="ARES's text file of synset vectors.")]
WordsOption = Annotated[int, Option(min=1, help="The number of each file's words to map.")]
MappedOutputOption = Annotated[Path | None, Option(help="A directory for the mapped vectors.")]


@register_command("experiment")
def reproduce(
    project: Project,
    paths: Annotated[
        list[Path] | None,
        Argument(
            help="Multi-SimLex's directory, a directory that holds it and one of vectors, or "
            "tables of scored pairs. By default, SimLex-999."
        ),
    ] = None,
    language: options.BenchmarkLanguageOption = None,
    vectors: VectorsOption = None,
    bert: BertOption = False,
    encoder: EncoderOption = None,
    corpus: CorpusOption = None,
    ares: AresOption = None,
    only: Annotated[
        list[str] | None,
        Option(help="lsim, clsim, inventory, balance, lexicon, universal or joined."),
    ] = None,
    output: Annotated[
        Path | None, Option(help="A directory for the reports. By default, the project's.")
    ] = None,
    force: options.ForceOption = False,
) -> DataFrame:
    """Run the experiments of both papers, and write their reports.

    Example: colexis reproduce multisimlex --vectors fasttext --output reports
    """
    return project.reproduce(
        paths or [],
        language=language,
        vectors=vectors or [],
        bert=bert,
        encoder=encoder or [],
        corpus=corpus or [],
        ares=ares,
        only=only or [],
        output=output,
        force=force,
    )


@register_command("experiment")
def baselines(
    project: Project,
    pairs: options.PairsArgument,
    language: options.LanguageOption,
    vectors: VectorsOption = None,
    bert: BertOption = False,
    encoder: EncoderOption = None,
    corpus: CorpusOption = None,
    ares: AresOption = None,
) -> DataFrame:
    """Score pairs of words by each method of the Syn2Vec paper.

    Example: colexis baselines pairs.csv --language fin --vectors cc.fi.300.bin --bert
    """
    return project.baselines(
        pairs, language, vectors or [], bert, encoder or [], corpus or [], ares
    )


@register_command("experiment")
def universal(
    project: Project,
    vectors: VectorsArgument,
    form: Annotated[str, Option(help="linear or orthogonal.")] = "linear",
    synsets: Annotated[
        bool, Option("--synsets", help="Map into the space of the project's syn2vec.")
    ] = False,
    words: WordsOption = 20_000,
    output: MappedOutputOption = None,
    force: options.ForceOption = False,
) -> DataFrame:
    """Map any number of languages' word vectors into one space.

    Example: colexis universal cc.en.300.vec.gz cc.fi.300.bin hu=mine.vec --output mapped
    """
    return project.universal(vectors, form, synsets, words, output, force)


@register_command("experiment")
def align(
    project: Project,
    vectors: VectorsArgument,
    words: WordsOption = 20_000,
    output: MappedOutputOption = None,
    force: options.ForceOption = False,
) -> DataFrame:
    """Align two languages' word vectors by VecMap.

    Example: colexis align cc.en.300.vec.gz cc.fi.300.vec.gz --output mapped
    """
    return project.align(vectors, words, output, force)
