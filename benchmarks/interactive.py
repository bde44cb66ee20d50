"""Latency of interactive queries on an open project."""

from collections.abc import Callable, Iterable, Iterator
from statistics import median

from benchmarks.builds import PROJECT_LABELS
from benchmarks.harness import JobContext, Result, compute_p95, time_call
from benchmarks.table import format_duration
from colexis import Project

LANGUAGES = ["eng", "fin", "fra", "jpn", "spa", "rus", "cmn", "arb"]
HUB_COUNT = 2
WHOLE_GRAPH_QUERIES = [
    *("hubs", "widespread-pairs", "only-in-family", "only-in-macroarea"),
    *("shared-pairs", "differing-pairs"),
]


def run_benchmark(context: JobContext) -> Iterator[Result]:
    """Time warm queries on the embedded store, with the starter and with all the data."""
    for name in ["starter"] if context.small else PROJECT_LABELS:
        project = context.ensure_project(name)
        yield from context.collect_results(measure_queries, project, PROJECT_LABELS[name])


def measure_queries(path: str, name: str) -> Iterator[Result]:
    project = Project(path)
    yield from measure_graph_queries(project, name)
    pairs = project.lexicon.sql(
        """SELECT source, target FROM edges GROUP BY ALL
        ORDER BY count(*) DESC, source, target LIMIT 41"""
    ).to_numpy()
    yield _measure_latency(f"One areal test, {name}", project.areal, pairs[:1], pairs[1:])
    warm_up, queries = _sample_words(project)
    yield _measure_latency(f"Nearest words, {name}", project.similar, warm_up, queries)


def measure_graph_queries(project: Project, name: str) -> Iterator[Result]:
    """Time look-ups, neighbourhoods and named queries, in the project's store."""
    warm_up, queries = _sample_words(project)

    def look_up(word: str, language: str) -> None:
        project.lexicon.lookup([word], language)

    yield _measure_latency(f"Word look-up, {name}", look_up, warm_up, queries)
    yield _measure_latency(f"Neighbourhood, {name}", project.neighbours, warm_up, queries)
    first, *later = (time_call(project.query, "edges-per-language") for _ in range(6))
    note = f"the median of 5; the first call took {format_duration(first)}"
    yield Result(f"Edges per language, {name}", median(later), note=note)
    for query in WHOLE_GRAPH_QUERIES:
        yield Result(f"Query {query}, {name}", time_call(project.query, query))


def _sample_words(project: Project) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Return one warm-up word and ten query words per language, `HUB_COUNT` of them hubs.

    Hubs are the slowest queries and a fifth of all, so they determine the 95th percentile.
    """
    words = project.lexicon.sql(
        """WITH degrees AS (
            SELECT synset, count(*) AS edges
            FROM (SELECT unnest([source, target]) AS synset FROM edges) GROUP BY synset
        ), reach AS (
            SELECT min(form) AS form, language, sum(edges) AS edges
            FROM senses JOIN degrees USING (synset)
            WHERE language IN (SELECT unnest($languages)) GROUP BY language, key
        )
        SELECT form, language,
               row_number() OVER (PARTITION BY language ORDER BY md5(form)) AS sample_rank
        FROM reach
        QUALIFY sample_rank <= 11 - $hubs
             OR row_number() OVER (PARTITION BY language ORDER BY edges DESC, form) <= $hubs
        ORDER BY md5(form), language""",
        {"languages": LANGUAGES, "hubs": HUB_COUNT},
    )
    first = words["sample_rank"] == 1
    warm_up, rest = (words[mask][["form", "language"]] for mask in (first, ~first))
    return list(warm_up.itertuples(index=False)), list(rest.itertuples(index=False))


def _measure_latency(
    label: str,
    run_query: Callable[[str, str], object],
    warm_up: Iterable[tuple[str, str]],
    queries: Iterable[tuple[str, str]],
) -> Result:
    # No query is repeated, so no cached result is timed.
    first = max(time_call(run_query, *query) for query in warm_up)
    seconds = [time_call(run_query, *query) for query in queries]
    note = (
        f"p95 of {len(seconds)}; median {format_duration(median(seconds))}, "
        f"slowest {format_duration(max(seconds))}, first use {format_duration(first)}"
    )
    return Result(label, compute_p95(seconds), note=note)
