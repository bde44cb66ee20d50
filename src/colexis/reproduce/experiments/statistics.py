"""Syn2Vec's Table 2: the size of the lexicon."""

import pandas as pd

from colexis.reproduce import published_results
from colexis.reproduce.context import ExperimentContext
from colexis.reproduce.report import Finding, Report, Table

METHOD = (
    "A lexeme is a distinct word of one variety, and is polysemous if it has two synsets or more. "
    "A language's row covers all its varieties. Synsets and colexified pairs count once, however "
    "many varieties have them."
)


def run_experiment(context: ExperimentContext) -> Report:
    """Count lexemes and synsets for each benchmark language and for the whole lexicon."""
    lexicon = context.lexicon
    groups = {
        benchmark.label: lexicon.resolve_varieties(benchmark.language)
        for benchmark in context.monolingual.values()
    }
    groups["all"] = lexicon.varieties["id"].tolist()
    counts = pd.concat(_count_lexemes(context, name, ids) for name, ids in groups.items())
    published = pd.DataFrame(
        {name: values.split() for name, values in published_results.LEXICON.items()}
    )
    published.insert(0, "language", [*published_results.LANGUAGES, "all"])
    share = counts["polysemous_lexemes"].iloc[-1] / counts["lexemes"].iloc[-1]
    return Report(
        "lexicon",
        "The lexicon",
        METHOD,
        [Finding("share of all lexemes that are polysemous", float(share), paper="0.005")],
        [
            Table("statistics", "Table 2: the lexicon", counts[published.columns]),
            Table("paper", "Table 2 as published", published, "From BabelNet's 499 languages."),
        ],
    )


def _count_lexemes(context: ExperimentContext, name: str, varieties: list[str]) -> pd.DataFrame:
    return context.lexicon.sql(
        """WITH selected_senses AS NOT MATERIALIZED (
            SELECT * FROM senses WHERE language IN (SELECT unnest($varieties::TEXT[])))
        SELECT count(*) AS lexemes, count(*) FILTER (sense_count > 1) AS polysemous_lexemes,
               (SELECT count(DISTINCT synset) FROM selected_senses) AS synsets,
               avg(sense_count) AS synsets_per_lexeme,
               avg(sense_count) FILTER (sense_count > 1) AS synsets_per_polysemous_lexeme
        FROM (SELECT count(DISTINCT synset) AS sense_count FROM selected_senses
              GROUP BY language, key)""",
        {"varieties": varieties},
    ).assign(language=name, colexified_pairs=context.count_pairs(varieties))
