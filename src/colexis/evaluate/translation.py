"""Word translation tests for a shared vector space, such as the universal embedding."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from colexis.catalog import get_swadesh_list
from colexis.embed.baselines.static import WordVectors, read_vectors
from colexis.embed.baselines.universal import MappingForm, UniversalEmbedding, map_into_space
from colexis.embed.space import SynsetSpace, normalize_rows
from colexis.errors import InputError
from colexis.lexicon import Lexicon

#: The minimum number of training words, and of test words, per language.
MIN_WORDS = 10
#: Every `HOLD_OUT_STRIDE`-th word is held out for testing, up to `_MAX_TEST_WORDS`.
HOLD_OUT_STRIDE, _MAX_TEST_WORDS = 10, 2000


class SwadeshData(NamedTuple):
    """One language's vectors, its training and test rows (word, synset), and their datasets."""

    vectors: WordVectors
    training: pd.DataFrame
    test: pd.DataFrame
    source: str


def read_swadesh(path: Path, language: str, lexicon: Lexicon, word_count: int) -> SwadeshData:
    """Read the first `word_count` words and the Swadesh words of the vector file `path`.

    The rows come from PanLex if `lexicon` has its list for `language`, and else from all datasets.
    """
    node_ids = lexicon.concepts.get_node_ids()
    synsets_110, synsets_207 = (
        {node_ids[f"concepticon:{concept_id}"] for concept_id in get_swadesh_list(size)}
        for size in (110, 207)
    )
    varieties = lexicon.resolve_varieties(language)
    rows = lexicon.sql(
        """SELECT DISTINCT form AS word, synset, dataset FROM attestations
        WHERE synset IN (SELECT unnest($synsets::TEXT[]))
          AND language IN (SELECT unnest($varieties::TEXT[])) ORDER BY ALL""",
        {"synsets": sorted(synsets_110 | synsets_207), "varieties": varieties},
    )
    swadesh_datasets = lexicon.datasets.loc[lexicon.datasets["kind"] == "swadesh", "name"]
    swadesh_rows = rows[rows["dataset"].isin(swadesh_datasets)]
    if not swadesh_rows["synset"].isin(synsets_110).all():
        rows = swadesh_rows
    source = ", ".join(sorted(rows["dataset"].unique()))
    vectors = read_vectors(path, rows["word"].unique(), word_count)
    rows = rows.loc[rows["word"].isin(vectors.words), ["word", "synset"]].drop_duplicates()
    training = rows[rows["synset"].isin(synsets_110)]
    # A training word is excluded from the test set, even under another concept.
    test = rows[~rows["word"].str.lower().isin(training["word"].str.lower())]
    if min(len(training), len(test)) < MIN_WORDS:
        raise InputError(
            f"{path.name} has {len(training)} training words (Swadesh-110) and {len(test)} test "
            f"words (the rest of the 207) for {language}, but needs {MIN_WORDS} of each. Ingest "
            "PanLex (`colexis fetch panlex`), or check the file's language."
        )
    return SwadeshData(vectors, training, test, source)


def fit_on_swadesh(data: Mapping[str, SwadeshData], form: MappingForm) -> UniversalEmbedding:
    """Fit the universal embedding. A concept's vector is the mean of its words' unit vectors."""
    concepts = sorted(set(pd.concat([swadesh.training["synset"] for swadesh in data.values()])))
    rows = {}
    for language, (vectors, training, _, _) in data.items():
        words = pd.DataFrame(normalize_rows(vectors.vectors(training["word"].tolist())))
        rows[language] = words.groupby(training["synset"].tolist()).mean().reindex(concepts)
    return UniversalEmbedding(form).fit({name: frame.to_numpy() for name, frame in rows.items()})


def rank_translations(model: UniversalEmbedding, data: Mapping[str, SwadeshData]) -> pd.DataFrame:
    """Translate each test word into each other language: language, target, synset and rank.

    `rank` is that of the best-ranked correct translation among the target's loaded words.
    """
    queries = pd.concat([swadesh.test.assign(language=name) for name, swadesh in data.items()])
    query_vectors = np.vstack(
        [
            model.transform(vectors.vectors(test["word"].tolist()), language)
            for language, (vectors, _, test, _) in data.items()
        ]
    )
    trials = []
    for target, (vectors, _, test, _) in data.items():
        candidates = normalize_rows(model.transform(vectors.matrix, target))
        rows = pd.Index(vectors.words).get_indexer(test["word"])
        answers = test.assign(row=rows).groupby("synset")["row"].agg(list)
        mask = ((queries["language"] != target) & queries["synset"].isin(answers.index)).to_numpy()
        expected = answers[queries["synset"][mask]].tolist()
        ranks = rank_answers(query_vectors[mask], candidates, expected)
        trials.append(queries[mask].assign(target=target, rank=ranks))
    return pd.concat(trials, ignore_index=True)


def score_swadesh_mapping(
    model: UniversalEmbedding, data: Mapping[str, SwadeshData], trials: pd.DataFrame
) -> pd.DataFrame:
    """Return, per language, the correlation of cosines before and after mapping, and precision."""
    rows = []
    for language, (vectors, training, test, source) in data.items():
        before = normalize_rows(vectors.vectors(test["word"].unique().tolist()))
        after = normalize_rows(model.transform(before, language))
        pairs = np.triu_indices(len(before), 1)
        correlation = np.corrcoef((before @ before.T)[pairs], (after @ after.T)[pairs])[0, 1]
        sizes = training["synset"].nunique(), len(before), len(vectors.words)
        ranks = trials.loc[trials["language"] == language, "rank"]
        rows.append((language, model.form, *sizes, correlation, *compute_precisions(ranks), source))
    columns = ["language", "form", "training_concepts", "test_words", "vocabulary", "correlation"]
    return pd.DataFrame(rows, columns=[*columns, "precision_at_1", "precision_at_5", "lists"])


def score_synset_mapping(
    static: WordVectors, language: str, space: SynsetSpace, form: MappingForm
) -> dict[str, object]:
    """Test a mapping of `static` into `space`: each held-out word must retrieve its own anchor."""
    anchors = space.vectors(static.words, language)
    anchored = np.flatnonzero(~np.isnan(anchors[:, 0]))
    # Synonyms and spelling variants share a vector, so they are held out together.
    _, first_rows, groups = np.unique(
        anchors[anchored], return_index=True, return_inverse=True, axis=0
    )
    test_rows = np.sort(first_rows)[HOLD_OUT_STRIDE - 1 :: HOLD_OUT_STRIDE][:_MAX_TEST_WORDS]
    training = anchors.copy()
    training[anchored[np.isin(groups, groups[test_rows])]] = np.nan
    mapped = map_into_space(static.matrix, training, form)[anchored[test_rows]]
    ranks = rank_answers(mapped, anchors[anchored[first_rows]], groups[test_rows, None].tolist())
    precision_at_1, precision_at_5 = compute_precisions(ranks)
    return {
        "language": language,
        "form": form,
        "words_in_graph": len(anchored),
        "words_gained": len(static.words) - len(anchored),
        "test_words": len(test_rows),
        "precision_at_1": precision_at_1,
        "precision_at_5": precision_at_5,
    }


def rank_answers(
    queries: np.ndarray, candidates: np.ndarray, answers: list[list[int]]
) -> np.ndarray:
    """Return the 1-based rank of each query's best answer among the unit-length `candidates`."""
    ranks = []
    for start in range(0, len(queries), 256):
        scores = queries[start : start + 256] @ candidates.T
        best = [row[indices].max() for row, indices in zip(scores, answers[start:], strict=False)]
        ranks += (1 + (scores > np.array(best)[:, None]).sum(axis=1)).tolist()
    return np.array(ranks, int)


def compute_precisions(ranks: np.ndarray | pd.Series) -> tuple[float, float]:
    """Return the precision at 1 and at 5 of `ranks`."""
    series = pd.Series(ranks)
    return float((series <= 1).mean()), float((series <= 5).mean())
