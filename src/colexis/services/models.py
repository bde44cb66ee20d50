"""Training, querying and evaluating the embedding models."""

from os import PathLike

import pandas as pd

from colexis import evaluate
from colexis.arguments import PathArgument
from colexis.embed import explain
from colexis.embed.models.base import Model, ModelSettings
from colexis.embed.space import KNOWN_ROUTES, Pairs
from colexis.errors import InputError
from colexis.evaluate import result_storage, subset
from colexis.evaluate.benchmarks import load_simlex
from colexis.ingest.tables.pairs import read_pairs
from colexis.lexicon import Lexicon
from colexis.progress import log
from colexis.services.benchmarks import BenchmarkRegistry
from colexis.services.context import ProjectContext


def load_model(
    context: ProjectContext, name: str | None, *languages: str | None, limit: int = 1
) -> Model:
    """Return the model `name`, validating `languages` and `limit` before any training starts."""
    if limit < 1:
        raise InputError(f"`limit={limit}` is out of range: it must be 1 or more.")
    _validate_languages(context.lexicon, *languages)
    return context.models.get(name)


def train_model(
    context: ProjectContext, name: str, dimensions: int, seed: int, without: list[str]
) -> pd.DataFrame:
    model = context.models.train(name, ModelSettings(dimensions, seed, sorted(without)))
    status = context.models.get_status()
    return status[status["model"] == model.name].reset_index(drop=True)


def explain_similarity(
    context: ProjectContext,
    name: str | None,
    words: tuple[str, str],
    languages: tuple[str, str],
    limit: int,
) -> pd.DataFrame:
    model = load_model(context, name, *languages, limit=limit)
    return explain.explain_similarity(model, words, languages, limit)


def load_pairs(pairs: PathArgument | Pairs) -> Pairs:
    """Return `pairs`, read from the file if it is a path."""
    return read_pairs(pairs, scores=False) if isinstance(pairs, str | PathLike) else pairs


def score_pairs(
    context: ProjectContext,
    name: str | None,
    pairs: PathArgument | Pairs,
    language: str,
    language2: str | None,
) -> pd.DataFrame:
    word_pairs = load_pairs(pairs)
    scores = load_model(context, name, language, language2).score(word_pairs, language, language2)
    if unknown_count := scores["similarity"].isna().sum():
        log.info("%d of %d pairs have an unknown word, and no score.", unknown_count, len(scores))
    routes = scores.dropna()[["route1", "route2"]]
    if guessed_count := (~routes.isin(KNOWN_ROUTES)).any(axis=1).sum():
        log.info("%d of %d scores rest on a guess: see their routes.", guessed_count, len(scores))
    return scores


def evaluate_model(
    context: ProjectContext,
    name: str,
    paths: list[PathArgument],
    languages: tuple[str | None, str | None],
    split: str,
    pos: bool,
    covered_by: str | None,
) -> pd.DataFrame:
    _validate_languages(context.lexicon, *languages)
    benchmarks = [item for path in paths for item in evaluate.read_benchmarks(path, *languages)]
    benchmarks = [item.select_split(split) for item in benchmarks or [load_simlex(*languages)]]
    model = context.models.get(name)
    if covered_by:
        reference_model = context.models.get(covered_by)
        benchmarks = [evaluate.select_covered_pairs(reference_model, item) for item in benchmarks]
    results = evaluate.evaluate_benchmarks(model, benchmarks, pos)
    scores, predictions = (table.assign(split=split) for table in results)
    if pos and not covered_by:
        result_storage.save_results(model, "evaluations", scores)
        result_storage.save_results(model, "predictions", predictions)
        dataset, *other_names = scores["dataset"].unique()
        registry = BenchmarkRegistry(context)
        is_new = not other_names and dataset not in registry.list_arguments()
        if is_new and not languages[1] and context.workspace.is_writable:
            registry.record_arguments(dataset, {"paths": paths, "language": languages[0]})
    return scores


def load_evaluations(context: ProjectContext, name: str, pairs: bool) -> pd.DataFrame:
    model = context.models.load_if_current(name)
    table_name = "predictions" if pairs else "evaluations"
    return result_storage.load_results(model, table_name) if model else pd.DataFrame()


def evaluate_subset(context: ProjectContext, lexicon: Lexicon) -> pd.DataFrame:
    models = context.models.get("syn2vec", lexicon), context.models.get("syn2vec")
    predictions = load_evaluations(context, "syn2vec", pairs=True)
    return subset.compare_subset_model(*models, subset.get_evaluated_benchmarks(predictions))


def _validate_languages(lexicon: Lexicon, *languages: str | None) -> None:
    for language in languages:
        if language is not None:
            lexicon.resolve_varieties(language)
