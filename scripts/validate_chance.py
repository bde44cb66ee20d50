"""Measure the chance model on a project: with shuffled meanings, and against DatSemShift.

python scripts/validate_chance.py PROJECT Zalizniak-2024-DatSemShift.tsv
"""

import argparse
import json
import zlib
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score

from colexis import Project
from colexis.filters import DataFilter
from colexis.stats.chance import ChanceResult, compare_with_chance
from colexis.stats.chance_data import Matches, Words
from colexis.typology.chance import MAX_Q_CHANCE
from colexis.typology.chance_table import get_chance_table
from colexis.typology.comparable import add_concepticon_ids
from colexis.typology.sampling import LanguageSample


def run_shuffled(sample: LanguageSample, by_length: bool, seed: int) -> ChanceResult:
    """Run the model after permuting the concepts within each variety, or variety and length."""
    matrix, hierarchy = sample.get_word_matrix(sample.list_concepts()), sample.hierarchy
    concept, word = matrix.words.nonzero()
    groups = matrix.variety[word] * 256 + matrix.length[word] * by_length
    noise = np.random.default_rng(seed).random(len(word))
    cells = concept[np.argsort(groups + noise)], word[np.argsort(groups)]
    words = csr_array((np.ones(len(word), np.float32), cells), shape=matrix.words.shape).sign()
    concept, word = words.nonzero()
    source, target, shared = replace(matrix, words=words).list_shared_words()
    length, sense_count = matrix.length[shared], np.bincount(word)[shared]
    return compare_with_chance(
        Words(concept, matrix.variety[word], matrix.length[word]),
        Matches(source, target, matrix.variety[shared], length, length, sense_count),
        hierarchy.family_of_variety,
        hierarchy.dataset_of_lect[hierarchy.lect_of_variety],
    )[0]


def score_against_shifts(sample: LanguageSample, path: Path) -> pd.DataFrame:
    """Return how well family counts and p_chance rank the pairs that DatSemShift links."""
    entries = pd.read_csv(path, sep="\t", encoding="utf-8-sig").dropna(subset="CONCEPTICON_ID")
    ids = dict(zip(entries["ID"], entries["CONCEPTICON_ID"].astype(int), strict=True))
    shifts = {
        frozenset((ids[entry], ids[link["ID"]]))
        for column in ("LINKED_CONCEPTS", "TARGET_CONCEPTS")
        for entry, links in entries.set_index("ID")[column].dropna().items()
        for link in json.loads(links)
        if link["ID"] in ids
    }
    pairs = add_concepticon_ids(sample.lexicon, get_chance_table(sample).to_frame())
    ends = ["source_concepticon", "target_concepticon"]
    pairs = pairs[pairs[ends].isin(list(ids.values())).all(axis=1)]
    pairs = pairs.assign(is_shift=[frozenset(pair) in shifts for pair in pairs[ends].to_numpy(int)])
    keys = pairs["source"] + pairs["target"]
    is_held_out = np.array([zlib.crc32(key.encode()) % 2 for key in keys], bool)
    scores = []
    for (half, in_half), minimum in product((("all", True), ("held out", is_held_out)), (1, 2, 3)):
        rows = pairs[(pairs["families"] >= minimum) & in_half]
        aucs = [roc_auc_score(rows["is_shift"], x) for x in (rows["families"], -rows["p_chance"])]
        scores.append([half, minimum, len(rows), rows["is_shift"].sum(), *aucs])
    columns = ["half", "min_families", "pairs", "shifts", "families", "p_chance"]
    return pd.DataFrame(scores, columns=columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("shifts", type=Path, help="DatSemShift's concept list, from NoRaRe")
    parser.add_argument("--seeds", type=int, default=3, help="the number of shuffles of each kind")
    arguments = parser.parse_args()
    sample = Project(arguments.project).select_sample(DataFilter(concepts="comparable"))
    print(score_against_shifts(sample, arguments.shifts).round(3).to_string(index=False))

    def report(name: str, families: np.ndarray, q_values: np.ndarray) -> None:
        counts = len(families), (families >= 3).sum(), (q_values < MAX_Q_CHANCE).sum()
        print("{}: {:,} pairs, {:,} in three families, {:,} above chance".format(name, *counts))

    report("real", *get_chance_table(sample).to_frame()[["families", "q_chance"]].to_numpy().T)
    for by_length, seed in product((True, False), range(arguments.seeds)):
        result = run_shuffled(sample, by_length, seed)
        name = "shuffled within variety" + " and length" * by_length
        report(name, result.families, result.q_values)


if __name__ == "__main__":
    main()
