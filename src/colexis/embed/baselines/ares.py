"""ARES (Scarlini et al. 2020), or any other synset vectors in its text format."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from colexis.embed.baselines.word2vec import read_word2vec_text
from colexis.errors import FileError
from colexis.lexicon import Lexicon
from colexis.lexicon.dataset_storage import read_merged_table


def read_ares(
    path: Path, synsets: Collection[str], lexicon: Lexicon
) -> tuple[list[str], np.ndarray]:
    """Return those of `synsets` that the file `path` contains, and their vectors.

    BabelNet IDs (bn:00015267n) are resolved through the mapping ingested into `lexicon`. WordNet
    IDs are accepted with or without the hyphen.
    """
    synset_by_key = {key: synset for synset in synsets for key in (synset, synset.replace("-", ""))}
    if mapping := read_merged_table(lexicon.generation.path, "mapping"):
        pairs = zip(mapping["concept"].to_pylist(), mapping["synset"].to_pylist(), strict=True)
        synset_by_key |= {concept: synset for concept, synset in pairs if synset in synset_by_key}
    entries = read_word2vec_text(path, synset_by_key)
    vectors = {synset_by_key[key]: entries[key] for key in entries if key in synset_by_key}
    if not vectors:
        remedy = "ARES uses BabelNet IDs: ingest BabelNet, or a mapping from BabelNet to WordNet."
        raise FileError(path, f"none of its synsets belongs to the words being scored. {remedy}")
    ids = sorted(vectors)
    return ids, np.array([vectors[synset] for synset in ids])
