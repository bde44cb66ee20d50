"""Word vectors from synset vectors, by equation 1 of the Syn2Vec paper."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from colexis.embed.vocabulary import Vocabulary, list_proper_names, read_vocabulary_senses
from colexis.errors import InputError
from colexis.lexicon import Lexicon
from colexis.lexicon.lookup import normalize_spellings
from colexis.lexicon.resolution import format_suggestions
from colexis.progress import log

type FloatArray = NDArray[np.float32]
type Pairs = pd.DataFrame | Iterable[tuple[str, str]]

#: The routes of words in the lexicon. Any other route is an out-of-vocabulary estimate.
KNOWN_ROUTES = ("exact", "loose", "dictionary")

#: WordNet's part-of-speech codes, by the prefix of common tags and names.
_POS_BY_PREFIX = {"n": "n", "v": "v", "adv": "r", "r": "r", "adj": "a", "j": "a"}
_VOCABULARY_CACHE_SIZE = 16
#: The maximum number of word vectors in memory at once.
_BATCH_SIZE = 20_000
#: A word is a proper name if such senses have more than this share of its weight. A
#: capitalized query, such as Turkey, needs less.
_NAME_SHARE, _CAPITALIZED_NAME_SHARE = 0.5, 0.1


def normalize_rows(matrix: NDArray[np.floating]) -> FloatArray:
    """Return `matrix` with rows of unit length. Zero rows become NaN."""
    norms = np.linalg.norm(matrix, axis=-1, keepdims=True)
    return np.asarray(matrix / np.where(norms > 0, norms, np.nan), np.float32)


def compute_row_cosines(first: FloatArray, second: FloatArray) -> NDArray[np.float64]:
    """Return the cosine between corresponding rows, or NaN where either row is NaN."""
    products = np.einsum("ij,ij->i", normalize_rows(first), normalize_rows(second), dtype=float)
    # Round, so that float32 error does not break ties.
    return products.round(6).clip(-1, 1)


def to_pair_table(pairs: Pairs) -> pd.DataFrame:
    """Return `pairs` as a table with the string columns word1 and word2."""
    if not isinstance(pairs, pd.DataFrame):
        rows = [(pair,) if isinstance(pair, str) else tuple(pair) for pair in pairs]
        if any(len(row) != 2 for row in rows):
            raise InputError('Each item of `pairs=` must have two words, as in [("tree", "wood")].')
        pairs = pd.DataFrame(rows, columns=["word1", "word2"])
    if not {"word1", "word2"} <= set(pairs):
        raise InputError(f"`pairs=` needs the columns word1 and word2, but has {list(pairs)}.")
    words = {name: pairs[name].astype("string").fillna("") for name in ("word1", "word2")}
    return pairs.assign(**words).reset_index(drop=True)


class WordWeights(NamedTuple):
    """For each word, a row of synset weights and a route, which is None for an unknown word."""

    matrix: sparse.csr_array
    routes: NDArray[np.object_]

    def add(self, other: WordWeights) -> WordWeights:
        """Return the sum of the weights. A word that has a route keeps it."""
        routes = np.where(pd.isna(self.routes), other.routes, self.routes)
        return WordWeights(self.matrix + other.matrix, routes)


class SynsetSpace:
    """A row of `matrix` for each of `synsets`, from which words in `lexicon` get vectors."""

    #: The weight of a sense with another part of speech. Not 0: translations often change it.
    pos_mismatch_weight: ClassVar[float] = 0.15

    def __init__(
        self, synsets: Sequence[str] | pd.Index, matrix: FloatArray, lexicon: Lexicon
    ) -> None:
        self.synsets = pd.Index(synsets)
        self.matrix = matrix
        self.lexicon = lexicon
        self._get_vocabulary = lru_cache(_VOCABULARY_CACHE_SIZE)(self._read_vocabulary)

    def senses(self, words: Sequence[str], language: str) -> pd.DataFrame:
        """Return the senses in each word's vector: word, synset, weight and route."""
        distinct = _to_index(words).unique()
        matrix, routes = self._compute_weights(distinct, language)
        entries = matrix.sorted_indices().tocoo()
        table = {"word": distinct[entries.row], "synset": self.synsets[entries.col]}
        return pd.DataFrame(table).assign(weight=entries.data, route=routes[entries.row])

    def vectors(
        self, words: Sequence[str], language: str, pos: Sequence[str] | None = None
    ) -> FloatArray:
        """Return a unit vector for each of `words`, or a row of NaN for an unknown word.

        `pos` gives each word's part of speech, for the models that use it.
        """
        return self.embed(words, language, pos)[0]

    def embed(
        self, words: Sequence[str], language: str, pos: Sequence[str] | None = None
    ) -> tuple[FloatArray, pd.Index]:
        """Return the vector and the route of each word."""
        rows, distinct = _to_index(words).factorize()
        matrix, routes = self._compute_weights(distinct, language)
        weights = matrix[rows] if pos is None else self._apply_pos(matrix[rows], pos)
        return normalize_rows(weights @ self.matrix), pd.Index(routes[rows], dtype="str")

    def score(self, pairs: Pairs, language: str, language2: str | None = None) -> pd.DataFrame:
        """Return word1, word2, similarity, route1 and route2, scoring each pair independently."""
        table = to_pair_table(pairs)
        starts = range(0, len(table) or 1, _BATCH_SIZE)
        batches = (table[start : start + _BATCH_SIZE] for start in starts)
        return pd.concat(self._score_batch(b, language, language2 or language) for b in batches)

    def similar(
        self, word: str, language: str, to: str | None = None, limit: int = 10
    ) -> pd.DataFrame:
        """Return the `limit` nearest words in the language `to`: word, language and similarity.

        Proper names are listed only if `word` is one.
        """
        varieties = self.lexicon.resolve_varieties(to or language)
        words, weights, forms, loose_forms, is_name = self._get_vocabulary(tuple(varieties))
        same_language = varieties == self.lexicon.resolve_varieties(language)
        row = forms.get_indexer([word])[0] if same_language else -1
        if row >= 0 and words["language"].iloc[row] == varieties[0]:
            # Reuse the cached weights: a lookup would take longer than the search.
            query, excluded = weights[[row]], [loose_forms[row]]
        else:
            query, excluded = self._get_query_weights(word, language), []
            if varieties[0] in self.lexicon.resolve_varieties(language):
                excluded = normalize_spellings(self.lexicon, [word])["loose"].to_pylist()
        vector = (query @ self.matrix)[0]
        scores = (weights @ (self.matrix @ vector)).astype(float).round(6).clip(-1, 1)
        min_name_share = _CAPITALIZED_NAME_SHARE if word[:1].isupper() else _NAME_SHARE
        if self._compute_name_shares(query)[0] <= min_name_share:
            scores[is_name] = -np.inf
        for spelling in excluded:
            if spelling in loose_forms:
                scores[loose_forms.get_loc(spelling)] = -np.inf
        threshold = np.partition(scores, -limit)[-limit] if limit < len(scores) else -1
        rows = np.flatnonzero(scores >= max(threshold, -1))
        rows = rows[np.argsort(-scores[rows], kind="stable")[:limit]]
        return words.iloc[rows].assign(similarity=scores[rows]).reset_index(drop=True)

    def projection(
        self, word: str, language: str, to: str | None = None, limit: int = 30
    ) -> pd.DataFrame:
        """Return `word` and its neighbors, with x and y on their first two principal axes."""
        neighbors = self.similar(word, language, to, limit)
        variety = self.lexicon.resolve_varieties(language)[0]
        query_row = {"word": [word], "language": variety, "similarity": 1.0}
        neighbor_vectors = self.vectors(neighbors["word"].tolist(), to or language)
        vectors = np.vstack([self.vectors([word], language), neighbor_vectors])
        u, sigma, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
        x, y = np.pad(u * sigma, [(0, 0), (0, 2)]).T[:2].astype(float)
        return pd.concat([pd.DataFrame(query_row), neighbors], ignore_index=True).assign(x=x, y=y)

    def decompose_vector(self, word: str, language: str) -> tuple[list[str], FloatArray]:
        """Return the synsets of `word`, and one row per synset. The rows sum to its vector."""
        query = self._get_query_weights(word, language)
        rows = query.data[:, None] * self.matrix[query.indices]
        return self.synsets[query.indices].tolist(), rows

    def _get_query_weights(self, word: str, language: str) -> sparse.csr_array:
        """Return the row of synset weights that gives the unit vector of `word`."""
        matrix, (route,) = self._compute_weights(_to_index([word]), language)
        if route is None:
            raise InputError(self._describe_missing_word(word, language))
        if route not in KNOWN_ROUTES:
            log.info("%r is not in the lexicon. Its vector is estimated (route: %s).", word, route)
        return self._normalize_weights(matrix.sorted_indices())

    def _compute_weights(self, words: pd.Index, language: str) -> WordWeights:
        """Return the weights of the distinct `words`. Subclasses add other sources of senses."""
        return self._look_up_weights(words, language)

    def _look_up_weights(self, words: pd.Index, language: str) -> WordWeights:
        """Return the weights of the lexicon's senses, with the route `exact` or `loose`."""
        senses = self._weight_senses(self.lexicon.lookup(words.tolist(), language))
        rows = words.get_indexer(senses["word"].astype(object))
        routes = np.full(len(words), None, object)
        routes[rows] = "loose"
        routes[rows[senses["match"] == "exact"]] = "exact"
        return WordWeights(self._build_weight_matrix(rows, senses, len(words)), routes)

    def _normalize_weights(self, weights: sparse.csr_array, length: float = 1) -> sparse.csr_array:
        """Return `weights`, scaled so that each row with senses gives a vector of `length`."""
        norms = np.ones(weights.shape[0], np.float32)
        for start in range(0, len(norms), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            norms[batch] = np.linalg.norm(weights[batch] @ self.matrix, axis=1)
        scaled = weights.copy()
        scaled.data *= length / np.repeat(norms, np.diff(weights.indptr))
        return scaled

    def _apply_pos(self, weights: sparse.csr_array, tags: Sequence[object]) -> sparse.csr_array:
        """Return `weights`, reduced for the synsets that contradict their row's POS tag."""
        if (synset_codes := self._synset_pos_codes) is None:
            return weights
        codes = np.array([_parse_pos_tag(tag) for tag in tags], "U1")
        expected, actual = np.repeat(codes, np.diff(weights.indptr)), synset_codes[weights.indices]
        scaled = weights.copy()
        scaled.data[(expected != actual) & (expected != "") & (actual != "")] *= (
            self.pos_mismatch_weight
        )
        return scaled

    @cached_property
    def _synset_pos_codes(self) -> NDArray[np.str_] | None:
        synset_pos = self._get_synset_pos()
        return None if synset_pos is None else np.array(synset_pos.fillna("").tolist(), "U1")

    def _extend_vocabulary(
        self, words: pd.DataFrame, weights: sparse.csr_array, varieties: tuple[str, ...]
    ) -> tuple[pd.DataFrame, sparse.csr_array]:
        """Return the `words` of `varieties` and their `weights`, with any that a subclass adds."""
        return words, weights

    def _compute_name_shares(self, weights: sparse.csr_array) -> FloatArray:
        """Return the share of each row's positive `weights` that is on proper names."""
        positive = weights.maximum(0)
        return positive @ self._is_proper_name / positive.sum(axis=1)

    @cached_property
    def _is_proper_name(self) -> NDArray[np.bool_]:
        is_name = np.zeros(len(self.synsets), bool)
        rows = self._get_rows(list_proper_names(self.lexicon))
        is_name[rows[rows >= 0]] = True
        return is_name

    def _score_batch(self, pairs: pd.DataFrame, language: str, language2: str) -> pd.DataFrame:
        pos = pairs["pos"].tolist() if "pos" in pairs else None
        first, route1 = self.embed(pairs["word1"].tolist(), language, pos)
        second, route2 = self.embed(pairs["word2"].tolist(), language2, pos)
        scores = compute_row_cosines(first, second)
        return pairs[["word1", "word2"]].assign(similarity=scores, route1=route1, route2=route2)

    def _get_synset_pos(self) -> pd.Series | None:
        """Return each synset's part of speech, or None if the space ignores it."""
        return None

    def _weight_senses(self, matches: pd.DataFrame) -> pd.DataFrame:
        """Aggregate `matches` to one row per word and embedded synset, with its `weight`, maximum
        `frequency` and number of `datasets`."""
        matches = matches[self._get_rows(matches["synset"]) >= 0]
        # A pandas groupby would take longer than the lookup of one word.
        word, dataset = (pd.factorize(matches[name])[0] for name in ("word", "dataset"))
        sense = word.astype(np.int64) * len(self.synsets) + self._get_rows(matches["synset"])
        _, first, group = np.unique(sense, return_index=True, return_inverse=True)
        sources = np.unique(dataset * len(first) + group) % max(len(first), 1)
        frequency = np.zeros(len(first))
        np.fmax.at(frequency, group, matches["frequency"].to_numpy(float, na_value=0))
        return matches.iloc[first].assign(
            weight=1.0, frequency=frequency, datasets=np.bincount(sources, minlength=len(first))
        )

    def _get_rows(self, synsets: pd.Series) -> NDArray[np.intp]:
        return self._synset_index.get_indexer(synsets.astype(object))

    @cached_property
    def _synset_index(self) -> pd.Index:
        # An index of Arrow strings would be converted again for every lookup.
        return self.synsets.astype(object)

    def _build_weight_matrix(
        self, rows: NDArray[np.intp], senses: pd.DataFrame, row_count: int
    ) -> sparse.csr_array:
        entries = senses["weight"].to_numpy(np.float32), (rows, self._get_rows(senses["synset"]))
        return sparse.csr_array(entries, (row_count, len(self.synsets)))

    def _read_vocabulary(self, varieties: tuple[str, ...]) -> Vocabulary:
        senses = self._weight_senses(read_vocabulary_senses(self.lexicon, varieties))
        words = senses.drop_duplicates("word").reset_index(drop=True)
        weights = self._build_weight_matrix(pd.factorize(senses["word"])[0], senses, len(words))
        words, weights = self._extend_vocabulary(words, weights, varieties)
        weights = self._normalize_weights(weights)
        forms, loose_forms = (pd.Index(words[name], dtype=object) for name in ("word", "loose"))
        is_name = self._compute_name_shares(weights) > _NAME_SHARE
        return Vocabulary(words[["word", "language"]], weights, forms, loose_forms, is_name)

    def _describe_missing_word(self, word: str, language: str) -> str:
        if self.lexicon.lookup([word], language).empty:
            similar = self.lexicon.suggest_words(word[:-1] or word, language, limit=3)
            hint = format_suggestions(similar["form"].tolist())
            return f"{word!r} is not in the lexicon of {language}.{hint}"
        return f"{word!r} has no vector in this model, since no language colexifies its senses."


def _to_index(words: Sequence[str]) -> pd.Index:
    return pd.Index(list(words), dtype=object)


def _parse_pos_tag(tag: object) -> str:
    """Return n, v, a or r for a part-of-speech `tag`, or "" if it is not recognized."""
    name = tag.strip().lower() if isinstance(tag, str) else ""
    if name in ("a", "s"):
        return "a"
    return next((code for prefix, code in _POS_BY_PREFIX.items() if name.startswith(prefix)), "")
