"""The universal embedding, fitted on the Swadesh lists or with the synset space as its target."""

import numpy as np
import pandas as pd

from colexis.embed.baselines.static import FREQUENT_WORDS, WordVectors
from colexis.embed.baselines.universal import MAPPING_FORMS, RIDGE, map_into_space
from colexis.errors import InputError
from colexis.evaluate import translation
from colexis.evaluate.intervals import RESAMPLES
from colexis.evaluate.lsim import predict_from_vectors
from colexis.reproduce.context import ExperimentContext
from colexis.reproduce.report import Finding, Report, Skipped, Table
from colexis.reproduce.scores import Scores

SWADESH_METHOD = (
    "A matrix T for each language and one space A minimise Σ‖WT − A‖² on the Swadesh-110 list. "
    f"The linear form keeps A's columns orthonormal and adds {RIDGE:g}·‖T‖². The orthogonal form "
    "keeps each T orthogonal, so its correlation is 1 by construction. The tests use the other "
    "words of the 207 list: the correlation of their cosines before and after the map, and how "
    "often a correct translation is the nearest word, or among the five nearest, of the other "
    f"language's first {FREQUENT_WORDS:,}. Intervals resample the concepts."
)
SYNSET_MAPPING_METHOD = (
    "With the synset space as A, a map is fitted on the words that have both a static vector and "
    "synsets, and applied to all other words. Precision is the fraction of held-out words whose "
    "nearest neighbour is their own sum of synsets. For LSIM the fit excludes the test words, and "
    "a word keeps its sum of synsets if it has one."
)
_EXAMPLE_COUNT = 5


def run_swadesh_experiment(context: ExperimentContext) -> Report:
    """Fit and test both mapping forms on all languages that have static vectors."""
    report = Report("universal", "The universal embedding", SWADESH_METHOD)
    report.caveat = "The paper's figure is from fastText's vectors of 73 languages."
    data, lexicon = {}, context.lexicon
    for language, path in context.baselines.vectors.items():
        try:
            data[language] = translation.read_swadesh(path, language, lexicon, FREQUENT_WORDS)
        except InputError as error:
            report.skipped.append(Skipped(language, str(error)))
    if len(data) < 2:
        report.skipped.append(Skipped("both forms", "Give --vectors for two languages or more."))
        return report
    tables, trials = [], {}
    for form in MAPPING_FORMS:
        model = translation.fit_on_swadesh(data, form)
        trials[form] = translation.rank_translations(model, data)
        tables.append(translation.score_swadesh_mapping(model, data, trials[form]))
        correlations = tables[-1]["correlation"]
        value_range = f"{correlations.min():.2f}–{correlations.max():.2f}"
        subject = f"{form}: mean correlation of cosines (languages: {value_range})"
        published = "0.6–0.9" if form == "linear" else ""
        report.findings.append(Finding(subject, float(correlations.mean()), paper=published))
    for k in (1, 5):
        hits = pd.DataFrame({form: rows["rank"] <= k for form, rows in trials.items()}, dtype=float)
        hits["linear − orthogonal"] = hits["linear"] - hits["orthogonal"]
        means = _bootstrap_means(hits, trials["linear"]["synset"], context.settings.seed)
        for name, resampled in means.items():
            value, (low, high) = hits[name].mean(), resampled.quantile([0.025, 0.975]).tolist()
            report.findings.append(Finding(f"{name}: precision at {k}", float(value), low, high))
    note = "Precision is from the language into all the others."
    report.tables = [Table("languages", "Each language", pd.concat(tables), note)]
    return report


def run_synset_mapping_experiment(context: ExperimentContext) -> Report:
    """Map static vectors into the synset space, and score the pairs that become covered."""
    report = Report("joined", "Static vectors in the synset space", SYNSET_MAPPING_METHOD)
    fits, rows, examples = [], [], []
    similarities: dict[str, dict[str, np.ndarray]] = {}
    for variety in context.baselines.vectors:
        static = context.load_static_vectors(variety)
        try:
            for form in MAPPING_FORMS:
                fits.append(translation.score_synset_mapping(static, variety, context.cross, form))
            mapped = _map_without_test_words(context, variety)
        except InputError as error:
            report.skipped.append(Skipped(variety, str(error)))
        else:
            similarities |= _predict_with_fallback(context, variety, mapped)
            examples += _find_oov_examples(context, variety, mapped)
    if not context.baselines.vectors:
        report.skipped.append(Skipped("every language", "Give --vectors."))
    scores = Scores(context.monolingual, similarities, context.settings.seed)
    for name, by_method in similarities.items():
        rows += [(name, method, *scores.summarize_method(method, name)) for method in by_method]
    covered_names = scores.filter_covered(["cross", "mapped alone"], similarities)
    for method in ("cross", "cross, else mapped", "the pairs gained"):
        if names := scores.filter_covered([method], covered_names):
            pairs = scores.count_pairs(method, *names)
            subject = f"{method}: mean ρ on {pairs:,} pairs of {', '.join(names)}"
            report.findings.append(Finding(subject, *scores.estimate_spearman(method, names)))
    lsim = pd.DataFrame(rows, columns=["language", "method", "spearman", "low", "high", "pairs"])
    oov_rows = pd.DataFrame(examples, columns=["language", "word", "nearest_synsets"])
    note = "Sampled at even intervals in alphabetical order, regardless of the result."
    report.tables = [
        Table("maps", "Held-out words", pd.DataFrame(fits)),
        Table("lsim", "LSIM with the linear map", lsim, "Each method on its own pairs."),
        Table("examples", "Test words that no wordnet here has", oov_rows, note),
    ]
    return report


def _map_without_test_words(context: ExperimentContext, variety: str) -> WordVectors:
    """Map the static vectors of `variety` into the synset space, fitting on no test word."""
    static = context.load_static_vectors(variety)
    anchors = context.cross.vectors(static.words, variety)
    anchors[~pd.Index(static.words).isin(context.lookup_training_senses(variety)["word"])] = np.nan
    if (count := np.isfinite(anchors[:, 0]).sum()) < static.matrix.shape[1]:
        raise InputError(
            f"Without the test words, {count} words remain: too few to fit a map of "
            f"{static.matrix.shape[1]} dimensions for LSIM. Give a larger vector file."
        )
    return WordVectors(static.words, map_into_space(static.matrix, anchors))


def _find_oov_examples(
    context: ExperimentContext, variety: str, mapped: WordVectors
) -> list[tuple[str, str, str]]:
    """Return a few out-of-vocabulary test words, with the labels of their nearest synsets."""
    words, space = context.get_test_words(variety), context.cross
    known_words = context.lexicon.lookup(words, variety)["word"]
    oov_words = sorted((set(words) & set(mapped.words)) - set(known_words))
    oov_words = oov_words[:: max(len(oov_words) // _EXAMPLE_COUNT, 1)][:_EXAMPLE_COUNT]
    similarities = mapped.vectors(oov_words) @ space.matrix.T / np.linalg.norm(space.matrix, axis=1)
    nearest = [space.synsets[np.argsort(-row)[:3]] for row in similarities]
    labels = context.lexicon.get_labels({synset for synsets in nearest for synset in synsets})
    return [
        (variety, word, "; ".join(labels[synset] for synset in synsets))
        for word, synsets in zip(oov_words, nearest, strict=True)
    ]


def _predict_with_fallback(
    context: ExperimentContext, variety: str, mapped: WordVectors
) -> dict[str, dict[str, np.ndarray]]:
    """Return the similarities of a language's benchmarks with and without the mapped words."""
    similarities = {}
    for name, benchmark in context.monolingual.items():
        if context.resolve_variety(benchmark.language) == variety:
            vectors = context.get_cross_vectors(benchmark.language)
            rows = np.where(np.isnan(vectors.matrix), mapped.vectors(vectors.words), vectors.matrix)
            cross = predict_from_vectors(benchmark, vectors)
            with_fallback = predict_from_vectors(benchmark, WordVectors(vectors.words, rows))
            similarities[name] = {
                "cross": cross,
                "cross, else mapped": with_fallback,
                "the pairs gained": np.where(np.isnan(cross), with_fallback, np.nan),
                "mapped alone": predict_from_vectors(benchmark, mapped),
            }
    return similarities


def _bootstrap_means(hits: pd.DataFrame, concepts: pd.Series, seed: int) -> pd.DataFrame:
    """Return the column means of `hits` for each bootstrap resample of `concepts`."""
    groups = hits.groupby(concepts)
    sums, sizes = groups.sum(), groups.size().to_numpy()
    draws = np.random.default_rng(seed).integers(len(sizes), size=(RESAMPLES, len(sizes)))
    means = sums.to_numpy()[draws].sum(axis=1) / sizes[draws].sum(axis=1, keepdims=True)
    return pd.DataFrame(means, columns=hits.columns)
