"""A sample of languages from a lexicon, and the counts of concept pairs in it."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate

import numpy as np
import pandas as pd
import pyarrow as pa

from colexis.cache import SingleFlightCache
from colexis.errors import InputError
from colexis.filters import ConceptScope, DataFilter
from colexis.geography.areas import Area
from colexis.lexicon import Lexicon
from colexis.lexicon.dataset_storage import compute_digest
from colexis.lexicon.edges.partial import RULES_VERSION
from colexis.lexicon.unions import expand_unions
from colexis.typology.array_cache import Arrays, load_or_compute
from colexis.typology.comparable import add_concepticon_ids, select_concepts
from colexis.typology.pair_counts import ConceptPairs, PairCounts, SampleHierarchy
from colexis.typology.relations import PartialLexicon, apply_relation
from colexis.typology.word_matrix import WordMatrix, load_word_matrix

if TYPE_CHECKING:
    from colexis.typology.areal_test import AreaMembership
    from colexis.typology.language_index import LanguageIndex


def cache_per_sample[**P, R](
    function: Callable[Concatenate[LanguageSample, P], R],
) -> Callable[Concatenate[LanguageSample, P], R]:
    """Give `function` a separate cache in each sample, keyed by all of its other arguments."""

    @wraps(function)
    def wrapper(sample: LanguageSample, /, *args: P.args, **kwargs: P.kwargs) -> R:
        cache = sample._caches.setdefault(function, SingleFlightCache())
        key = _to_hashable([args, *kwargs.items()])
        return cache.get_or_compute(key, lambda: function(sample, *args, **kwargs))

    return wrapper


def _to_hashable(value: Any) -> Hashable:
    if isinstance(value, list | tuple):
        return tuple(map(_to_hashable, value))
    return value.tobytes() if isinstance(value, np.ndarray) else value


class LanguageSample:
    """A selection of `varieties` from `lexicon`, with their hierarchy and pair counts."""

    def __init__(
        self,
        language_index: LanguageIndex,
        lexicon: Lexicon,
        varieties: pd.DataFrame,
        data_filter: DataFilter,
        named_concepts: frozenset[str] = frozenset(),
    ) -> None:
        self.language_index, self.lexicon = language_index, lexicon
        self.data_filter, self._named_concepts = data_filter, named_concepts
        self._caches: dict[Callable[..., Any], SingleFlightCache] = {}
        self.hierarchy = SampleHierarchy(varieties, language_index.languages)

    @cached_property
    def members(self) -> pa.Table:
        """Each variety's language (its ID), counts_as, variety (its index) and family_index."""
        hierarchy = self.hierarchy
        return pa.table(
            {
                "language": hierarchy.varieties["id"],
                "counts_as": hierarchy.varieties["counts_as"],
                "variety": np.arange(len(hierarchy.varieties)),
                "family_index": hierarchy.family_of_variety,
            }
        )

    @cached_property
    def concept_ids(self) -> frozenset[str] | None:
        """The concepts among which pairs are searched, or None for all."""
        ids = select_concepts(self.lexicon, self.data_filter.concepts)
        return None if ids is None else ids | self._named_concepts

    def list_concepts(self) -> list[str]:
        """Return `concept_ids` in order, or all synsets if it is None."""
        if self.concept_ids is None:
            return sorted(self.lexicon.query_arrow("SELECT id FROM synsets")["id"].to_pylist())
        return sorted(self.concept_ids)

    @cached_property
    def stamp(self) -> str:
        """A hash of the words, relation, varieties and concepts, for use as a cache key."""
        hierarchy = self.hierarchy
        return compute_digest(
            self.lexicon.stamp,
            self.data_filter.relation,
            RULES_VERSION,
            [hierarchy.varieties[column].tolist() for column in ("id", "dataset")],
            hierarchy.family_of_variety.tolist(),
            None if self.concept_ids is None else sorted(self.concept_ids),
        )

    @cached_property
    def _concept_table(self) -> pa.Table:
        return pa.table({"id": pa.array(sorted(self.concept_ids or ()), pa.string())})

    @cached_property
    def _edge_lexicon(self) -> Lexicon:
        scope, relation = self.data_filter.concepts, self.data_filter.relation
        unfiltered = self.language_index.lexicon
        return apply_relation(unfiltered, self.lexicon, relation, scope, self._named_concepts)

    def select_partial_lexicon(self, concept_ids: Iterable[str]) -> PartialLexicon:
        """Return the view with the filter's relation, which is not "full", among `concept_ids`."""
        unfiltered, relation = self.language_index.lexicon, self.data_filter.relation
        return PartialLexicon(unfiltered, self.lexicon, relation, concept_ids)

    def include_concepts(self, ids: Iterable[str]) -> LanguageSample:
        """Return a sample whose searches also cover `ids`, concepts that the user named."""
        synsets = frozenset(expand_unions(list(ids))["synset"].to_pylist())
        if self.concept_ids is None or not (added := synsets - self.concept_ids):
            return self
        return self._replace(self.hierarchy.varieties, self._named_concepts | added)

    def _replace(self, varieties: pd.DataFrame, named_concepts: frozenset[str]) -> LanguageSample:
        return LanguageSample(
            self.language_index, self.lexicon, varieties, self.data_filter, named_concepts
        )

    @cache_per_sample
    def select_scope(self, scope: ConceptScope | None) -> LanguageSample:
        """Return the sample of the same varieties with the concepts of `scope` alone."""
        if scope == self.data_filter.concepts and not self._named_concepts:
            return self
        sample = self.language_index.select_sample(replace(self.data_filter, concepts=scope))
        mask = sample.hierarchy.varieties["id"].isin(self.hierarchy.varieties["id"]).to_numpy()
        return sample if mask.all() else sample.select_varieties(mask)

    def select_varieties(self, mask: np.ndarray) -> LanguageSample:
        """Return the subsample of the varieties where `mask` is true."""
        return self._replace(self.hierarchy.varieties[mask], self._named_concepts)

    def summarize(self, counts: PairCounts, mask: np.ndarray | None = None) -> pd.DataFrame:
        """Total each pair's languages and families in `counts`, over the varieties in `mask`."""
        language, family = self.hierarchy.language_of_variety, self.hierarchy.family_of_language
        if mask is None:
            languages = counts.sum_by_group(language).binarize()
        else:
            languages = counts.sum_selection(np.flatnonzero(mask), language).binarize()
        return languages.sum_by_group(family[: languages.attested.shape[1]]).summarize()

    def assign_area_membership(self, area: Area) -> AreaMembership:
        """Return the side of `area` on which each sampled language lies."""
        # Imported here, so that `neighbours` does not wait for numba.
        from colexis.stats.permutation_kernel import INSIDE, OUTSIDE, UNASSIGNED
        from colexis.typology.areal_test import AreaMembership

        controls_descent = not area.is_genealogical
        sides = np.select([area.inside, area.outside], [INSIDE, OUTSIDE], UNASSIGNED)
        return AreaMembership(area.name, sides[self.hierarchy.language_rows], controls_descent)

    def query(
        self, sql: str, parameters: Mapping[str, Any] | None = None, **frames: pd.DataFrame
    ) -> pd.DataFrame:
        """Run `sql`, which may join `members` (language, counts_as, variety, family_index).

        `edges` has the filter's relation, and only the pairs of `concept_ids`. The other views have
        every concept.
        """
        if not re.search(r"\bedges\b", sql):
            return self.lexicon.sql(sql, parameters, members=self.members, **frames)
        if self.concept_ids is not None:
            frames["selected_concepts"] = self._concept_table
            sql = f"""WITH edges AS NOT MATERIALIZED (FROM edges
                WHERE source IN (FROM selected_concepts) AND target IN (FROM selected_concepts))
                FROM ({sql})"""
        return self._edge_lexicon.sql(sql, parameters, members=self.members, **frames)

    @cache_per_sample
    def find_pairs(self, min_families: int) -> pd.DataFrame:
        """Return the pairs colexified in at least `min_families` families, with that count."""
        if min_families < 1:
            raise InputError(f"`min_families={min_families}` must be 1 or more.")

        def count_families() -> Arrays:
            rows = self.query(
                """SELECT source, target, count(DISTINCT family_index) AS families
                FROM edges JOIN members USING (language)
                GROUP BY ALL HAVING families >= $min_families""",
                {"min_families": min_families},
            )
            indices, ids = pd.factorize(pd.concat([rows["source"], rows["target"]]), sort=True)
            columns = np.vstack([indices.reshape(2, -1), rows["families"]]).astype(np.int32)
            return {"ids": np.array(ids, str), "columns": columns[:, np.lexsort(columns[1::-1])]}

        arrays = load_or_compute(self.lexicon, "pairs", (self.stamp, min_families), count_families)
        ids, (source, target, families) = pd.array(arrays["ids"], "str"), arrays["columns"]
        ends = {"source": ids.take(source), "target": ids.take(target)}
        return pd.DataFrame(ends | {"families": families.astype(int)})

    def find_candidate_pairs(self, min_families: int) -> pd.DataFrame:
        """Return source and target of `find_pairs`, without the artefacts of questionnaires."""
        pairs = self.find_pairs(min_families)[["source", "target"]]
        return pairs[~self.is_questionnaire_artefact(pairs)]

    def is_questionnaire_artefact(self, pairs: pd.DataFrame) -> np.ndarray:
        """Mark the `pairs` of a concept and its broader concept, or of two English homographs."""
        concepts, ends = self.lexicon.concepts, (pairs["source"], pairs["target"])
        return concepts.is_nested(*ends) | concepts.is_homograph(*ends)

    def get_word_matrix(
        self, concepts: Sequence[str], other_synsets: Iterable[str] = ()
    ) -> WordMatrix:
        """Return the sample's words for `concepts`. Their senses in `other_synsets` count too."""
        members = expand_unions(concepts)
        matrix = load_word_matrix(self.lexicon, {*members["synset"].to_pylist(), *other_synsets})
        return matrix.select(concepts, self._variety_indices)

    @cached_property
    def _variety_indices(self) -> np.ndarray:
        """The index in the sample of each of the lexicon's varieties, or -1."""
        return pd.Index(self.hierarchy.varieties["id"]).get_indexer(self.lexicon.varieties["id"])

    def link_pairs(self, sources: Iterable[str], targets: Iterable[str]) -> ConceptPairs:
        """Find the varieties that attest and that colexify the pairs `zip(sources, targets)`."""
        ends = [
            pd.Series(ids if isinstance(ids, pd.Series) else [*ids], dtype="str")
            for ids in (sources, targets)
        ]
        indices, concepts = pd.factorize(pd.concat(ends))
        (first, second), concept_ids = indices.reshape(2, -1), concepts.tolist()
        words, relation = self.get_word_matrix(concept_ids), self.data_filter.relation
        variety_count, links = len(self.hierarchy.varieties), []
        if relation in ("full", "loose"):
            links.append(words.count_shared_words(first, second, variety_count))
        if relation != "full":
            lexicon = self.select_partial_lexicon(concept_ids)
            links.append(lexicon.count_matches(concept_ids, first, second, self.members))
        colexified = sum(links[1:], links[0]).sign()
        return ConceptPairs(words.find_varieties(variety_count), first, second, colexified)

    def count_pairs(self, sources: Iterable[str], targets: Iterable[str]) -> PairCounts:
        """Return the pairs × varieties counts of the pairs `zip(sources, targets)`."""
        return self.link_pairs(sources, targets).count_varieties()

    def add_labels(
        self, rows: pd.DataFrame, labels: Mapping[str, str] | None = None
    ) -> pd.DataFrame:
        """Return `rows` with labels after source and target, and their Concepticon IDs last."""
        labels = labels or self.lexicon.get_labels(
            {*rows["source"].unique(), *rows["target"].unique()}
        )
        rows = rows.reset_index(drop=True)
        for index, column in enumerate(("source", "target"), 2):
            rows.insert(index, f"{column}_label", rows[column].map(labels).astype("str"))
        return add_concepticon_ids(self.lexicon, rows)
