"""Assignment of varieties to their sources, by which the tests are stratified.

A source is the original dataset of a variety. It differs from the ingested dataset for a variety
of an aggregate, such as Lexibank 2.
"""

from collections.abc import Mapping

import pandas as pd

from colexis.lexicon import Lexicon
from colexis.lexicon.aggregates import ORIGINAL_SOURCES
from colexis.lexicon.database import connect
from colexis.lexicon.respellings import count_respellings

_MIN_MULTILINGUAL_SIZE = 10


def recount_words(lexicon: Lexicon, varieties: pd.DataFrame) -> pd.DataFrame:
    """Return `varieties` with the concepts, senses and words that the datasets of `lexicon` give.

    The stored counts of a merged variety include the datasets that a filter excludes.
    """
    selected = set(lexicon.datasets["name"])
    ids = varieties["id"][[not selected.issuperset(names) for names in varieties["datasets"]]]
    if ids.empty:
        return varieties
    senses = lexicon.query_arrow(
        """SELECT DISTINCT language, synset, key,
               synset LIKE 'own:%' OR synset IN (SELECT id FROM synsets WHERE concepticon NOT NULL)
               AS is_listed
        FROM attestations SEMI JOIN trimmed USING (language)""",
        trimmed=ids.to_frame("language"),
    )
    with connect() as database:
        database.register("senses", senses)
        database.register("respellings", count_respellings(database, "FROM senses WHERE is_listed"))
        counts = database.sql(
            """SELECT language, count(DISTINCT synset) AS concepts, count(*) AS senses,
                   count(*) - coalesce(max(respellings), 0) AS words
            FROM senses LEFT JOIN respellings USING (language) GROUP BY language"""
        ).df()
    counts = counts.set_index("language").reindex(varieties["id"]).set_axis(varieties.index)
    return varieties.assign(**counts.fillna(varieties[counts.columns]).astype(int))


def assign_sources(varieties: pd.DataFrame, sizes: Mapping[str, int]) -> pd.DataFrame:
    """Return `varieties` with the columns `dataset` (the stratum), `origin` and `richness`.

    `sizes` holds the variety count of each selected dataset. `origin` is the independent source:
    for a variety merged from several datasets, the largest. A variety that a source contributes
    twice is kept once.
    """
    datasets = [[name for name in names if name in sizes] for names in varieties["datasets"]]
    varieties = varieties.assign(datasets=datasets)
    strata = pd.Series([_get_stratum(names, sizes) for names in datasets], varieties.index, "str")
    largest = pd.Series(
        [max(names, key=sizes.__getitem__) for names in datasets], strata.index, "str"
    )
    published = varieties["source"].astype("str").fillna(largest)
    varieties = varieties.assign(
        dataset=varieties["source"].astype("str").fillna(strata).replace(ORIGINAL_SOURCES),
        origin=published.replace(ORIGINAL_SOURCES),
        richness=varieties["words"] / varieties["concepts"],
    )
    copy_rank = varieties["source"].notna() * 2 + published.isin(ORIGINAL_SOURCES)
    return varieties[~_find_copies(varieties, largest, copy_rank)]


def _find_copies(varieties: pd.DataFrame, dataset: pd.Series, copy_rank: pd.Series) -> pd.Series:
    """Mark the varieties that another dataset, of lower `copy_rank`, has from the same origin.

    Two copies have the same language, or the same ID if an edition changed the Glottocode.
    """
    rank = copy_rank * dataset.nunique() + pd.factorize(dataset, sort=True)[0]
    local_ids = [
        variety_id.removeprefix(f"{name}-").removeprefix(f"{source}-")
        for variety_id, name, source in zip(
            varieties["id"], dataset, varieties["source"], strict=True
        )
    ]
    is_copy = pd.Series(False, varieties.index)
    for key in (varieties["counts_as"], pd.Series(local_ids, varieties.index)):
        is_copy |= rank > rank.groupby([varieties["origin"], key]).transform("min")
    return is_copy


def _get_stratum(datasets: list[str], sizes: Mapping[str, int]) -> str:
    """Return the dataset label by which a variety merged from `datasets` is stratified.

    Merging raises richness, so each combination is a separate stratum. Small datasets in a
    combination share the label "others", so that the stratum has more than one member.
    """
    multilingual = [name for name in datasets if sizes[name] >= _MIN_MULTILINGUAL_SIZE]
    if not multilingual or multilingual == datasets:
        return "+".join(datasets)
    return "+".join([*multilingual, "others"])
