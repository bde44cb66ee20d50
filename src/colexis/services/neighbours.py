"""The neighbours of a word or concept, the network among them, and a pair's evidence."""

from collections.abc import Callable, Collection, Iterable

import pandas as pd

from colexis.arguments import ensure_list
from colexis.errors import InputError
from colexis.filters import FilterOptions
from colexis.lexicon import search
from colexis.lexicon.unions import split_union
from colexis.services.concepts import resolve_concept
from colexis.services.context import ProjectContext
from colexis.store.neighbours import resolve_word_senses
from colexis.typology.analyses import neighbourhood
from colexis.typology.sampling import LanguageSample


def find_word_neighbours(
    context: ProjectContext,
    word: str,
    language: str | None,
    varieties: Collection[str] | None,
    thresholds: tuple[int, int],
    filters: FilterOptions,
) -> pd.DataFrame:
    """Return the neighbours of `word` in `language`, or of the concept `word` if that is None."""

    def resolve_sources(sample: LanguageSample) -> list[str]:
        lexicon = sample.language_index.lexicon
        if language:
            return neighbourhood.select_senses(sample, resolve_word_senses(word, language, lexicon))
        try:
            return _resolve_concepts(sample, [word])
        except InputError as error:
            raise InputError(f"{error} To look up a word, pass `language=`.") from None

    return _find_neighbours(context, resolve_sources, varieties, thresholds, filters)


def find_concept_neighbours(
    context: ProjectContext,
    concepts: Iterable[str],
    varieties: Collection[str] | None,
    thresholds: tuple[int, int],
    filters: FilterOptions,
) -> pd.DataFrame:
    return _find_neighbours(
        context, lambda sample: _resolve_concepts(sample, concepts), varieties, thresholds, filters
    )


def _resolve_concepts(sample: LanguageSample, names: Iterable[str]) -> list[str]:
    concepts = (resolve_concept(sample.language_index.lexicon, name) for name in names)
    return sorted({synset for concept in concepts for synset in split_union(concept.id)})


def _find_neighbours(
    context: ProjectContext,
    resolve_sources: Callable[[LanguageSample], list[str]],
    varieties: Collection[str] | None,
    thresholds: tuple[int, int],
    filters: FilterOptions,
) -> pd.DataFrame:
    """`thresholds` are the minimum counts of languages and families."""
    sample = context.select_sample(filters)
    sources = resolve_sources(sample)
    if varieties is not None:
        variety_ids = ensure_list(varieties)
        if unknown_ids := set(variety_ids).difference(context.lexicon.varieties["id"]):
            raise InputError(
                f"{min(unknown_ids)!r} in `varieties=` is not a variety id. "
                "`lexicon.varieties` lists the ids."
            )
        mask = sample.hierarchy.varieties["id"].isin(variety_ids).to_numpy()
        sample, sources = (sample.select_varieties(mask), sources) if mask.any() else (sample, [])
    return context.read_graph(
        lambda graph: neighbourhood.list_neighbours(sample, graph, sources, *thresholds)
    )


def list_evidence(context: ProjectContext, a: str, b: str, filters: FilterOptions) -> pd.DataFrame:
    sample = context.select_sample(filters)
    lexicon = sample.language_index.lexicon
    source, target = (
        text if search.describe_synsets(lexicon, [text]) else resolve_concept(lexicon, text).id
        for text in (a, b)
    )
    is_full = sample.data_filter.relation == "full"
    lexicon = sample.lexicon if is_full else sample.select_partial_lexicon([source, target])
    rows = lexicon.evidence(source, target)
    hierarchy = sample.hierarchy
    variety = pd.Index(hierarchy.varieties["id"]).get_indexer(rows["language"])
    # Unlike `family`, this column also groups the unclassified languages, as the analyses do.
    family = hierarchy.family_of_language[hierarchy.language_of_variety[variety]]
    return rows.assign(counts_as_family=family)[variety >= 0].reset_index(drop=True)
