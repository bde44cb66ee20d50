"""Generated graphs with the skew of a colexification graph."""

import numpy as np
from scipy import sparse

MAX_WORD_SENSES = 1000


def generate_skewed_graph(node_count: int, pair_count: int, seed: int = 0) -> sparse.csr_array:
    """Return a symmetric matrix of ones with up to `pair_count` pairs and no isolated node.

    As in a real lexicon, each word joins all of its synsets; most words have two and a few have
    hundreds; some synsets have far more words than others; and a word's synsets tend to be
    related. The ids are shuffled, so their order has no cache locality.
    """
    rng = np.random.default_rng(seed)
    synsets = np.arange(node_count)
    backbone = _encode_unique_pairs(synsets, _sample_related(rng, synsets, node_count), node_count)
    # Oversample, since different words produce duplicate pairs.
    sampled = _encode_unique_pairs(
        *_sample_word_pairs(rng, node_count, 3 * pair_count // 2), node_count
    )
    sampled = rng.permutation(np.setdiff1d(sampled, backbone, assume_unique=True))
    keys = np.concatenate([backbone, sampled[: max(pair_count - len(backbone), 0)]])

    ids = rng.permutation(node_count).astype(np.int32)
    ones = np.ones(len(keys), np.float32)
    half = sparse.csr_array(
        (ones, (ids[keys // node_count], ids[keys % node_count])), (node_count, node_count)
    )
    return half + half.T


def _sample_word_pairs(
    rng: np.random.Generator, node_count: int, pair_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Sample words until they form `pair_count` pairs, and return the sources and targets."""
    sizes = np.minimum(1 + rng.zipf(2.9, pair_count), min(MAX_WORD_SENSES, node_count))
    sizes = sizes[np.cumsum(sizes * (sizes - 1) // 2) <= pair_count]
    popularity = rng.lognormal(sigma=1.5, size=node_count)
    popularity /= popularity.sum()
    anchors = rng.choice(node_count, len(sizes), p=popularity)
    senses = _sample_related(rng, np.repeat(anchors, sizes), node_count)
    unrelated = rng.random(len(senses)) < 0.3
    senses[unrelated] = rng.choice(node_count, unrelated.sum(), p=popularity)

    starts = np.cumsum(sizes) - sizes
    sources, targets = [], []
    for size in np.unique(sizes):
        left, right = np.triu_indices(size, 1)
        words = starts[sizes == size, None]
        sources.append(senses[words + left].ravel())
        targets.append(senses[words + right].ravel())
    return np.concatenate(sources), np.concatenate(targets)


def _sample_related(rng: np.random.Generator, synsets: np.ndarray, node_count: int) -> np.ndarray:
    """Sample a different synset for each of `synsets`, usually a nearby one on a ring."""
    distance = rng.lognormal(mean=5, sigma=2, size=len(synsets)).astype(np.int64)
    return (synsets + 1 + distance % (node_count - 1)) % node_count


def _encode_unique_pairs(sources: np.ndarray, targets: np.ndarray, node_count: int) -> np.ndarray:
    """Return each pair of different synsets once, as lower × node_count + higher."""
    keys = np.minimum(sources, targets) * node_count + np.maximum(sources, targets)
    keys = np.sort(keys[sources != targets])
    return keys[np.diff(keys, prepend=-1) > 0]
