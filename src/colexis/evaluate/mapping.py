"""Mapping of static word vectors into a shared space, with a held-out evaluation."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from colexis.embed.baselines import vecmap
from colexis.embed.baselines.static import WordVectors, read_vectors
from colexis.embed.baselines.universal import MappingForm, map_into_space
from colexis.embed.space import SynsetSpace, normalize_rows
from colexis.errors import InputError
from colexis.evaluate import translation
from colexis.lexicon import Lexicon


class MappingResult(NamedTuple):
    """The evaluation scores, and each language's vectors in the shared space."""

    scores: pd.DataFrame
    spaces: dict[str, WordVectors]


def map_by_swadesh(
    files: Mapping[str, Path], lexicon: Lexicon, form: MappingForm, words: int
) -> MappingResult:
    """Fit the universal embedding of `files` on Swadesh-110, and test on the rest of the 207."""
    if len(files) < 2:
        raise InputError("Pass `vectors=` for at least two languages, or pass `synsets=True`.")
    data, spaces = {}, {}
    for language, path in files.items():
        data[language] = translation.read_swadesh(path, language, lexicon, words)
    model = translation.fit_on_swadesh(data, form)
    for language, (static, *_) in data.items():
        spaces[language] = WordVectors(static.words, model.transform(static.matrix, language))
    trials = translation.rank_translations(model, data)
    return MappingResult(translation.score_swadesh_mapping(model, data, trials), spaces)


def map_into_synsets(
    files: Mapping[str, Path], space: SynsetSpace, form: MappingForm, words: int
) -> MappingResult:
    """Map the first `words` words of each file into `space`, including those in no wordnet."""
    rows, spaces = [], {}
    for language, path in files.items():
        static = read_vectors(path, frequent=words)
        rows.append(translation.score_synset_mapping(static, language, space, form))
        anchors = space.vectors(static.words, language)
        spaces[language] = WordVectors(static.words, map_into_space(static.matrix, anchors, form))
    return MappingResult(pd.DataFrame(rows), spaces)


def map_by_vecmap(files: Mapping[str, Path], lexicon: Lexicon, words: int) -> MappingResult:
    """Align two `files` by VecMap. Scores are from a fit with 10% of the dictionary held out."""
    if len(files) != 2:
        raise InputError(f"Pass `vectors=` for exactly two languages, not {len(files)}.")
    vectors = [read_vectors(path, frequent=words) for path in files.values()]
    senses = [
        vecmap.lookup_vocabulary_senses(static, language, lexicon)
        for static, language in zip(vectors, files, strict=True)
    ]
    dictionary = vecmap.build_seed_dictionary(*senses)
    held_out = dictionary[:: translation.HOLD_OUT_STRIDE]
    align = partial(vecmap.align_with_vecmap, vectors[0], vectors[1])
    source, target = align(dictionary.drop(held_out.index))
    answers = senses[0].merge(senses[1], on="synset").groupby("word_x")["rank_y"].agg(list)
    queries, expected = source.vectors(held_out["word1"].tolist()), answers[held_out["word1"]]
    ranks = translation.rank_answers(queries, normalize_rows(target.matrix), expected.tolist())
    row = (*files, len(dictionary), len(held_out), *translation.compute_precisions(ranks))
    columns = ["language", "language2", "dictionary", "test_words"]
    scores = pd.DataFrame([row], columns=[*columns, "precision_at_1", "precision_at_5"])
    return MappingResult(scores, dict(zip(files, align(dictionary), strict=True)))
