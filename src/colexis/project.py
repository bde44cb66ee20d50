"""`Project`, the public API that the command line, the dashboard and Python programs call."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

import pandas as pd

from colexis import services
from colexis.arguments import PathArgument, ensure_list
from colexis.build.pipeline import BuildRequest
from colexis.export.citations import list_citations
from colexis.filters import DataFilter, EvidenceOptions, FilterOptions
from colexis.geography.areas import Area
from colexis.geography.geojson import AreaArgument
from colexis.lexicon import Lexicon
from colexis.lexicon.ingest_options import IngestOptions, Layout
from colexis.services.context import ProjectContext
from colexis.store.graph import GraphStore
from colexis.store.limits import MAX_ROWS
from colexis.validation import validate_arguments
from colexis.workspace import Workspace

if TYPE_CHECKING:
    from colexis.embed.baselines.files import LanguageFiles
    from colexis.embed.registry import ModelRegistry
    from colexis.embed.space import Pairs
    from colexis.reproduce.report import Report
    from colexis.services.areas import Areas
    from colexis.services.benchmarks import BenchmarkRegistry
    from colexis.services.domains import Domain
    from colexis.services.plots import Plot
    from colexis.typology.analyses.ego_network import EgoNetwork
    from colexis.typology.analyses.semantic_map import SemanticMap
    from colexis.typology.sampling import LanguageSample


@validate_arguments
class Project:
    """The project in the directory `path`. Each command is a method that returns a DataFrame.

    >>> project = Project("my-project")
    >>> project.ingest(starter=True)
    >>> project.neighbours("tree", language="English")
    """

    def __init__(self, path: PathArgument = "colexis-project") -> None:
        self.path = Path(path).expanduser().absolute()
        self.context = ProjectContext(self.path)

    def __reduce__(self) -> tuple[type[Project], tuple[Path]]:
        return type(self), (self.path,)

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    @property
    def workspace(self) -> Workspace:
        """The project's directory, with its locks and generations."""
        return self.context.workspace

    @property
    def lexicon(self) -> Lexicon:
        """The words of the newest build."""
        return self.context.lexicon

    @property
    def graph(self) -> GraphStore:
        """The graph of the newest build, in the project's store."""
        return self.context.graph

    @property
    def models(self) -> ModelRegistry:
        """The embedding models: `models.get("syn2vec").vectors(["tree"], "eng")`."""
        return self.context.models

    @property
    def benchmarks(self) -> BenchmarkRegistry:
        """The known similarity benchmarks: `reproduce(**benchmarks.list_arguments()[name])`."""
        return services.benchmarks.BenchmarkRegistry(self.context)

    def select_sample(self, data_filter: DataFilter) -> LanguageSample:
        """Return the languages that `data_filter` selects, for an analysis of your own."""
        return self.context.language_index.select_sample(data_filter)

    def part(
        self, datasets: Iterable[str] | None = None, within: Areas = None, **filters: Any
    ) -> Lexicon:
        """Return the lexicon of `datasets`, for the languages `within` an area."""
        options: Any = {"datasets": datasets, "within": within, **filters}
        return self.context.restrict_lexicon(options)

    # Building a project

    def demo(
        self,
        dashboard: bool = False,
        store: str | None = None,
        *,
        port: int = 8501,
        host: str = "127.0.0.1",
        on_scores: Callable[[pd.DataFrame], object] | None = None,
    ) -> pd.DataFrame:
        """Build a project of the starter data, embed it, and return its scores on SimLex-999.

        An existing project keeps its data. With `dashboard`, serve that on `host` and `port`
        before returning. `on_scores` is called with the scores as soon as they are known.
        """
        model_names = services.data.prepare_demo(self.context, store)

        @cache
        def compute_scores() -> pd.DataFrame:
            frames = [self.evaluate(model=name) for name in model_names] or [pd.DataFrame()]
            scores = pd.concat(frames, ignore_index=True)
            if on_scores:
                on_scores(scores)
            return scores

        if dashboard:
            services.dashboard.serve_dashboard(self.workspace, port, host, compute_scores)
        return compute_scores()

    def ingest(
        self,
        paths: PathArgument | Iterable[PathArgument] = (),
        *more: PathArgument,
        starter: bool = False,
        name: str | None = None,
        keep_case: bool | None = None,
        store: str | None = None,
        dry_run: bool = False,
        columns: Mapping[str, str] | None = None,
        layout: Layout | None = None,
        sheets: str | Iterable[str] | None = None,
        language: str | None = None,
        separators: str | None = None,
        missing: str | Iterable[str] | None = None,
        encoding: str | None = None,
        reset_options: bool = False,
    ) -> pd.DataFrame:
        """Add the files, archives or directories in `paths`, and return a row for each dataset.

        A dataset that the project already has is replaced. If anything fails, nothing changes.
        `dry_run` changes nothing, and returns the role that each column of a table would have.

        `keep_case` and the options from `columns` to `encoding` override how a file is read. They
        are stored with the dataset, and reused when it is ingested again, unless `reset_options`.
        """
        files = [Path(path).expanduser() for path in ensure_list(paths, *more)]
        options = IngestOptions(
            columns=columns or {},
            layout=layout,
            sheets=None if sheets is None else ensure_list(sheets),
            language=language,
            separators=separators,
            missing=None if missing is None else ensure_list(missing),
            encoding=encoding,
            keep_case=keep_case,
        )
        request = BuildRequest(files, starter, name, options, reset_options)
        if dry_run:
            return services.data.preview_ingest(self.context, request)
        return services.data.ingest_datasets(self.context, request, store)

    def fetch(
        self, names: str | Iterable[str] = (), *more: str, mirror: PathArgument | None = None
    ) -> pd.DataFrame:
        """Download the sources in `names`, ingest them, and return a row for each file.

        Human similarity scores are only downloaded: pass their directory to `evaluate`.
        """
        return services.data.fetch_sources(self.context, ensure_list(names, *more), mirror)

    def sources(self) -> pd.DataFrame:
        """Return a row for each file that `fetch` can download."""
        return services.data.list_sources()

    def remove(self, datasets: str | Iterable[str]) -> pd.DataFrame:
        """Remove `datasets`, and return a row for each dataset that remains."""
        request = BuildRequest(removed_datasets=ensure_list(datasets))
        return services.data.update_project(self.context, request)

    def rebuild(
        self,
        partial: bool | None = None,
        inferred: bool | None = None,
        has_word: bool | None = None,
    ) -> pd.DataFrame:
        """Rebuild the lexicon and the graph from the stored datasets.

        `partial`, `inferred` and `has_word` switch those relationships on or off, permanently.
        """
        edge_options = {"partial": partial, "inferred": inferred, "has_word": has_word}
        request = BuildRequest(edge_options=edge_options, full_rebuild=True)
        return services.data.update_project(self.context, request)

    def review(
        self, edits: Mapping[tuple[str, str, str], str] | None = None, apply: bool = False
    ) -> pd.DataFrame:
        """Return how glosses and languages were matched, and which forms are set aside.

        `apply` builds with the edits in the project's review.csv. `edits` makes and applies more:
        it maps a row's (kind, dataset, name) to its new match, or to "" for none. The match "keep"
        restores a form.
        """
        return services.data.review_matches(self.context, edits, apply)

    def matches(self, datasets: str | Iterable[str]) -> pd.DataFrame:
        """Return the rows of `review` for `datasets`, and a row for each other variety."""
        return services.matches.list_matches(self.context, ensure_list(datasets))

    def info(self) -> pd.DataFrame:
        """Return the project's sizes, datasets, dropped rows, warnings, store and models."""
        return services.data.describe_project(self.context)

    def dashboard(self, port: int = 8501, host: str = "127.0.0.1") -> None:
        """Serve the dashboard on `host` and `port` until Ctrl-C or SIGTERM."""
        services.dashboard.serve_dashboard(self.workspace, port, host)

    # The graph

    def store(self, name: str | None = None, *, replace: bool = False) -> pd.DataFrame:
        """Switch to the store `name`, if given, and return a row that describes the store in use.

        For "neo4j" the graph is first loaded into the server that NEO4J_URI, NEO4J_USERNAME and
        NEO4J_PASSWORD name. Another project's graph there is replaced only with `replace`.
        """
        return services.graph.switch_store(self.context, name, replace)

    def query(
        self,
        name: str | None = None,
        params: Mapping[str, Any] | None = None,
        *,
        cypher: str | None = None,
        timeout: float | None = None,
        max_rows: int = MAX_ROWS,
        **more: Any,
    ) -> pd.DataFrame:
        """Run the named query `name`, or read-only `cypher`. With neither, list the named queries.

        Parameters go in `params`, or as keywords. `max_rows` limits the rows of `cypher`.
        """
        parameters = {**(params or {}), **more}
        return services.graph.run_query(self.context, name, cypher, parameters, timeout, max_rows)

    def neighbours(
        self,
        word: str,
        language: str | None = None,
        *,
        varieties: Collection[str] | None = None,
        min_languages: int = 1,
        min_families: int = 0,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Return what the senses of `word` are colexified with, those above chance first.

        Without `language`, `word` names a concept. The filters and `varieties` (ids) limit the
        evidence, not the look-up of `word`.
        """
        return services.neighbours.find_word_neighbours(
            self.context, word, language, varieties, (min_languages, min_families), filters
        )

    def concept_neighbours(
        self,
        *sources: str,
        varieties: Collection[str] | None = None,
        min_languages: int = 1,
        min_families: int = 0,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Return the rows of `neighbours` for `sources`: synset ids, glosses or labels."""
        return services.neighbours.find_concept_neighbours(
            self.context, sources, varieties, (min_languages, min_families), filters
        )

    def colexified_with(
        self,
        concept: str,
        *,
        min_languages: int = 1,
        min_families: int = 0,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Return the rows of `neighbours` for `concept`."""
        return self.concept_neighbours(
            concept, min_languages=min_languages, min_families=min_families, **filters
        )

    def surroundings(
        self,
        neighbours: pd.DataFrame,
        *,
        min_languages: int = 1,
        min_families: int = 0,
        include_chance: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> EgoNetwork:
        """Return the communities and strongest links of `neighbours`, rows of `colexified_with`.

        Pairs that do not exceed chance are omitted, unless `include_chance` is set.
        """
        from colexis.typology.analyses.ego_network import build_ego_network

        sample = self.context.select_sample(filters)
        return build_ego_network(sample, neighbours, min_languages, min_families, include_chance)

    def evidence(self, a: str, b: str, **filters: Unpack[FilterOptions]) -> pd.DataFrame:
        """Return the varieties that colexify concepts `a` and `b`, with forms and datasets."""
        return services.neighbours.list_evidence(self.context, a, b, filters)

    def edge_counts(self, **filters: Unpack[FilterOptions]) -> pd.DataFrame:
        """Return the rows of the query `edges-per-language` for the filtered data."""
        return services.graph.count_edges(self.context.restrict_lexicon(filters))

    # Areas

    def area(self, area: AreaArgument) -> Area:
        """Return the parsed `area`, with its `name` and its `outlines()`."""
        return self.context.language_index.parse_area(area)

    def varieties_in(self, area: AreaArgument) -> list[str]:
        """Return the ids of the varieties in `area`."""
        return self.context.language_index.get_variety_ids(self.area(area))

    def areas(self) -> pd.DataFrame:
        """Return the named areas, and how many of the project's languages each holds."""
        return services.areas.list_areas(self.context)

    def save_area(self, name: str, area: AreaArgument) -> pd.DataFrame:
        """Save `area` as `name`. To edit an area, begin its new definition with its name."""
        return services.areas.save_area(self.context, name, area)

    def delete_area(self, name: str) -> pd.DataFrame:
        """Delete the saved area `name`, and return those that remain. A bundled one is restored."""
        self.context.write_definition("areas", name, None)
        return self.areas()

    # One colexification

    def states(
        self,
        a: str,
        b: str,
        by: Literal["language", "variety"] = "language",
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Return the state and forms of each language or variety for concepts `a` and `b`."""
        return services.typology.list_states(self.context.select_sample(filters), a, b, by)

    def areal(
        self,
        a: str,
        b: str,
        areas: Areas = None,
        *,
        by_dataset: bool = False,
        across_datasets: bool = False,
        advise: bool = False,
        method: str | None = None,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Test whether `a` and `b` are colexified more often inside each area than outside it.

        `areas` defaults to the macroareas. With `advise`, the note of an area with too little
        data also names related pairs that can be tested there. `method` is "permutation" or
        "phylogenetic", the mixed model over the tree and geography. The default is the model,
        except for an area defined as a family.
        """
        sample = self.context.select_sample(filters)
        return services.typology.run_areal_test(
            sample, a, b, areas, by_dataset, across_datasets, advise, method
        )

    def direction(
        self,
        a: str | None = None,
        b: str | None = None,
        *,
        min_families: int = 3,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Test whether the word for `b` is built on that for `a` (forward), or the reverse.

        Without `a` and `b`, test each pair that has a direction in `min_families` families.
        """
        return services.direction.report_directions(self.context, a, b, min_families, filters)

    def related_pairs(
        self, a: str, b: str, area: AreaArgument | None = None, **filters: Unpack[FilterOptions]
    ) -> pd.DataFrame:
        """Return colexifications of `a` or `b` for which `area` has more data."""
        return services.typology.find_related_pairs(self.context.select_sample(filters), a, b, area)

    def decompose(
        self,
        a: str | None = None,
        b: str | None = None,
        *,
        min_families: int = 3,
        seed: int = 0,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Return the shares of descent, geography and source in the distribution of `a` and `b`.

        Without concepts, there is a row for each testable pair that `min_families` colexify.
        """
        sample = self.context.select_sample(filters)
        return services.mixed_model.decompose(sample, a, b, min_families, seed)

    def predict(self, a: str, b: str, **filters: Unpack[FilterOptions]) -> pd.DataFrame:
        """Return each language's probability of colexifying `a` and `b`, given the others."""
        return services.mixed_model.predict_languages(self.context.select_sample(filters), a, b)

    def surface(self, a: str, b: str, **filters: Unpack[FilterOptions]) -> pd.DataFrame:
        """Return the fitted spatial surface of `a` and `b` on a grid, null far from any data."""
        return services.mixed_model.compute_surface(self.context.select_sample(filters), a, b)

    def lineages(self, **filters: Unpack[FilterOptions]) -> pd.DataFrame:
        """Return the ids and names of each language's ancestors, from its family's root down."""
        return services.mixed_model.list_lineages(self.context.select_sample(filters))

    # Searches over all pairs

    def discover(
        self,
        areas: Areas = None,
        *,
        min_families: int = 3,
        max_q: float = 1.0,
        limit: int | None = None,
        by_dataset: bool = False,
        across_datasets: bool = False,
        method: str | None = None,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Test each pair that `min_families` colexify against `areas`, and return the best first.

        `areas` defaults to every named area. `max_q` and `limit` only shorten the list.
        """
        sample = self.context.select_sample(filters)
        return services.typology.discover_areal_pairs(
            sample, areas, min_families, max_q, limit, by_dataset, across_datasets, method
        )

    def clusters(
        self,
        *,
        min_families: int = 3,
        max_q: float = 1.0,
        limit: int | None = None,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Return, for each pair, its most significant circle of neighbouring families."""
        sample = self.context.select_sample(filters)
        return services.typology.find_clusters(sample, min_families, max_q, limit)

    def rank(
        self,
        *,
        kind: str | None = None,
        min_families: int = 1,
        min_attested: int = 20,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Classify pairs as universal, areal, inherited, recurrent or likely homonymy."""
        sample = self.context.select_sample(filters)
        return services.typology.rank_pairs(sample, kind, min_families, min_attested)

    def stability(
        self, *, min_families: int = 3, seed: int = 0, **filters: Unpack[FilterOptions]
    ) -> pd.DataFrame:
        """Compare the shares of descent and geography in matched core and peripheral pairs."""
        sample = self.context.select_sample(filters)
        return services.mixed_model.compare_stability(sample, min_families, seed)

    def communities(
        self,
        concept: str | None = None,
        *,
        min_families: int = 3,
        seed: int = 0,
        wide: bool = False,
        include_chance: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Return each concept's Infomap community, or only the community of `concept`.

        Pairs that do not exceed chance are omitted, unless `include_chance` is set.
        """
        sample = self.context.select_sample(filters)
        return services.typology.detect_communities(
            sample, concept, min_families, seed, wide, include_chance
        )

    # Languages

    def compare(
        self,
        first: str,
        second: str | None = None,
        *,
        neighbours: int = 10,
        summary: bool = False,
        limit: int | None = None,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Compare the languages or areas `first` and `second`, or `first` with its neighbours.

        There is a row for each pair that either side colexifies and both sides attest.
        """
        sample = self.context.select_sample(filters)
        return services.comparison.compare_groups(sample, first, second, neighbours, summary, limit)

    def profile(self, language: str, **filters: Unpack[FilterOptions]) -> pd.DataFrame:
        """Return a row for each variety of `language`, with its location, sources and sizes."""
        return services.comparison.describe_varieties(self.context.select_sample(filters), language)

    def colexifications(
        self, language: str, *, limit: int | None = None, **filters: Unpack[FilterOptions]
    ) -> pd.DataFrame:
        """Return the colexifications of `language` with their forms, the most widespread first."""
        sample = self.context.select_sample(filters)
        return services.comparison.list_colexifications(sample, language, limit)

    def expected(
        self,
        language: str,
        area: str | None = None,
        *,
        min_rate: float = 0.1,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Return the colexifications that `area` predicts, those that `language` lacks first."""
        sample = self.context.select_sample(filters)
        return services.comparison.list_expected_pairs(sample, language, area, min_rate)

    def elicit(
        self, language: str, area: str | None = None, **filters: Unpack[FilterOptions]
    ) -> pd.DataFrame:
        """Return the concepts most worth eliciting next in `language`, judging by `area`."""
        sample = self.context.select_sample(filters)
        return services.comparison.rank_concepts_to_elicit(sample, language, area)

    # Sets of concepts

    def domains(self) -> pd.DataFrame:
        """Return the saved sets of concepts and Concepticon's semantic fields."""
        return services.domains.list_domains(self.context)

    def save_domain(self, name: str, concepts: Domain) -> pd.DataFrame:
        """Save `concepts` as the domain `name`, and return them."""
        return services.domains.save_domain(self.context, name, concepts)

    def delete_domain(self, name: str) -> pd.DataFrame:
        """Delete the saved domain `name`, and return the domains that remain."""
        self.context.write_definition("domains", name, None)
        return self.domains()

    def domain(
        self,
        concepts: Domain,
        groups: Areas = None,
        *,
        by: Literal["area", "family"] = "area",
        wide: bool = False,
        seed: int = 0,
        min_languages: int | None = None,
        include_chance: bool = False,
        **filters: Unpack[EvidenceOptions],
    ) -> pd.DataFrame:
        """Return the network of `concepts` in each of `groups`: a row for each colexified pair.

        `wide` gives each pair one row, and each group a column of `colexifying/attesting`. By
        family, the groups are the families in which `min_languages` (10) languages have data.
        Pairs that do not exceed chance are omitted, unless `include_chance` is set.
        """
        sample = self.context.select_sample(filters)
        synsets = services.domains.resolve_domain(self.context, concepts)
        return services.domains.build_networks(
            sample, synsets, groups, by, wide, seed, min_languages, include_chance
        )

    def domain_coverage(
        self, concepts: Domain, groups: Areas = None, **filters: Unpack[EvidenceOptions]
    ) -> pd.DataFrame:
        """Count the `languages` of each group, and those `attesting` a pair of `concepts`."""
        synsets = services.domains.resolve_domain(self.context, concepts)
        return services.domains.count_coverage(self.context.select_sample(filters), synsets, groups)

    def domain_agreement(
        self,
        concepts: Domain,
        groups: Areas = None,
        *,
        by: Literal["area", "family"] = "area",
        shuffles: int | None = None,
        seed: int = 0,
        min_languages: int | None = None,
        mantel: bool = False,
        include_chance: bool = False,
        **filters: Unpack[EvidenceOptions],
    ) -> pd.DataFrame:
        """Return how far every two `groups` agree on the communities of `concepts`.

        `shuffles` defaults to 99, and by family to tests among the six largest only. `mantel`
        returns instead a Mantel test of whether agreement falls with distance.
        """
        sample = self.context.select_sample(filters)
        synsets = services.domains.resolve_domain(self.context, concepts)
        return services.domains.compute_agreement(
            sample, synsets, groups, by, shuffles, seed, min_languages, mantel, include_chance
        )

    def patterns(
        self,
        concepts: str | Iterable[str],
        *more: str,
        by: Literal["language", "variety", "area", "family"] = "language",
        areas: Areas = None,
        test: str | None = None,
        across_datasets: bool = False,
        method: str | None = None,
        **filters: Unpack[EvidenceOptions],
    ) -> pd.DataFrame:
        """Return how each language or variety partitions `concepts`: "TREE=FIREWOOD / FIRE".

        With `areas`, or `by` area or family, count each pattern in each group instead. `test` is a
        pattern, or "all", to test in each group as `areal` tests a pair.
        """
        sample, names = self.context.select_sample(filters), ensure_list(concepts, *more)
        return services.patterns.report_patterns(
            sample, names, by, areas, test, across_datasets, method
        )

    def semantic_map(
        self,
        concepts: Domain,
        language: str | None = None,
        *,
        min_families: int = 2,
        seed: int = 0,
        include_chance: bool = False,
        svg: PathArgument | None = None,
        force: bool = False,
        **filters: Unpack[EvidenceOptions],
    ) -> SemanticMap:
        """Return the `nodes` and `edges` of a map of `concepts`, and the `words` of `language`."""
        sample = self.context.select_sample(filters)
        synsets = services.domains.resolve_domain(self.context, concepts)
        semantic_map = services.domains.build_semantic_map(
            sample, synsets, language, min_families, seed, include_chance
        )
        if svg:
            services.plots.write_semantic_map(sample, semantic_map, svg, force)
        return semantic_map

    # Embeddings

    def embed(
        self,
        model: str = "syn2vec",
        dimensions: int = 300,
        seed: int = 0,
        without: str | Iterable[str] = (),
    ) -> pd.DataFrame:
        """Train `model`, omitting the features in `without`, and return its status row."""
        omitted = ensure_list(without)
        return services.models.train_model(self.context, model, dimensions, seed, omitted)

    def similar(
        self,
        word: str,
        language: str,
        to: str | None = None,
        model: str | None = None,
        limit: int = 10,
    ) -> pd.DataFrame:
        """Return the words nearest to `word`, in `language` or in the language `to`."""
        space = services.models.load_model(self.context, model, language, to, limit=limit)
        return space.similar(word, language, to, limit)

    def projection(
        self,
        word: str,
        language: str,
        to: str | None = None,
        model: str | None = None,
        limit: int = 30,
    ) -> pd.DataFrame:
        """Return `word` and then the rows of `similar`, each with coordinates x and y."""
        space = services.models.load_model(self.context, model, language, to, limit=limit)
        return space.projection(word, language, to, limit)

    def explain(
        self,
        word1: str,
        word2: str,
        language: str,
        language2: str | None = None,
        model: str | None = None,
        limit: int = 5,
    ) -> pd.DataFrame:
        """Return the paths between the senses that add most to the score of `word1` and `word2`."""
        words, languages = (word1, word2), (language, language2 or language)
        return services.models.explain_similarity(self.context, model, words, languages, limit)

    def score(
        self,
        pairs: PathArgument | Pairs,
        language: str,
        language2: str | None = None,
        model: str | None = None,
    ) -> pd.DataFrame:
        """Return the similarity of each of `pairs`: a file, a table or a list of word pairs."""
        return services.models.score_pairs(self.context, model, pairs, language, language2)

    def evaluate(
        self,
        paths: PathArgument | Iterable[PathArgument] = (),
        *more: PathArgument,
        language: str | None = None,
        language2: str | None = None,
        model: str = "syn2vec",
        split: str = "all",
        pos: bool = True,
        covered_by: str | None = None,
    ) -> pd.DataFrame:
        """Return the Spearman correlation of `model` with the human scores in `paths`."""
        files, languages = ensure_list(paths, *more), (language, language2)
        return services.models.evaluate_model(
            self.context, model, files, languages, split, pos, covered_by
        )

    def evaluations(self, model: str = "syn2vec", pairs: bool = False) -> pd.DataFrame:
        """Return the latest `evaluate` results of `model`, by benchmark or with `pairs` by pair.

        Nothing is trained or computed: a missing or stale model has no rows.
        """
        return services.models.load_evaluations(self.context, model, pairs)

    def evaluate_part(self, **filters: Unpack[FilterOptions]) -> pd.DataFrame:
        """Train syn2vec on the filtered data, and score it beside the model of all the data.

        The benchmarks are those that `evaluate` last scored, or else SimLex-999.
        """
        return services.models.evaluate_subset(self.context, self.context.restrict_lexicon(filters))

    # The papers' experiments

    def reproduce(
        self,
        paths: PathArgument | Iterable[PathArgument] = (),
        *more: PathArgument,
        language: str | None = None,
        vectors: LanguageFiles = (),
        bert: bool = False,
        encoder: LanguageFiles = (),
        corpus: LanguageFiles = (),
        ares: PathArgument | None = None,
        only: str | Iterable[str] = (),
        output: PathArgument | None = None,
        force: bool = False,
    ) -> pd.DataFrame:
        """Run the papers' experiments, write their reports, and return findings and omissions.

        An `encoder` or a `corpus` implies `bert`.
        """
        files, options = ensure_list(paths, *more), (bert, encoder, corpus, ares)
        return services.experiments.run_experiments(
            self.context, files, language, vectors, options, ensure_list(only), output, force
        )

    def reports(self) -> list[Report]:
        """Return the latest report of each experiment and benchmark, the latest benchmark last.

        A report is stale if its `stamp` is not the lexicon's.
        """
        from colexis.reproduce.report import load_all_reports

        return load_all_reports(self.workspace.get_directory("reports"))

    def baselines(
        self,
        pairs: PathArgument | Pairs,
        language: str,
        vectors: LanguageFiles = (),
        bert: bool = False,
        encoder: LanguageFiles = (),
        corpus: LanguageFiles = (),
        ares: PathArgument | None = None,
    ) -> pd.DataFrame:
        """Return the similarity of `pairs` by each of the paper's methods that the inputs allow."""
        return services.experiments.score_with_baselines(
            self.context, pairs, language, vectors, (bert, encoder, corpus, ares)
        )

    def universal(
        self,
        vectors: LanguageFiles,
        form: str = "linear",
        synsets: bool = False,
        words: int = 20_000,
        output: PathArgument | None = None,
        force: bool = False,
    ) -> pd.DataFrame:
        """Map the first `words` of `vectors` into one space, or into that of the `synsets`."""
        return services.experiments.map_vectors(
            self.context, vectors, words, output, force, form, synsets
        )

    def align(
        self,
        vectors: LanguageFiles,
        words: int = 20_000,
        output: PathArgument | None = None,
        force: bool = False,
    ) -> pd.DataFrame:
        """Map the first `words` of the two files in `vectors` into one space, by VecMap."""
        return services.experiments.map_vectors(self.context, vectors, words, output, force)

    # Exports

    def export(
        self,
        what: str,
        path: PathArgument,
        *,
        language: str | None = None,
        min_families: int = 0,
        pairs: Iterable[str | tuple[str, str]] | None = None,
        model: str | None = None,
        domain: Domain | None = None,
        norms: PathArgument | Iterable[PathArgument] | None = None,
        force: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> pd.DataFrame:
        """Write `what` to `path`, whose suffix selects the format, and return its row count.

        "regression" has each attested pair of `domain`, joined to the tables in `norms`.
        """
        return services.exports.export_data(
            self.context,
            what,
            path,
            language,
            min_families,
            pairs,
            model,
            domain,
            norms,
            force,
            filters,
        )

    def plot(
        self,
        what: str,
        path: PathArgument | None = None,
        *names: str | Iterable[str],
        area: AreaArgument | None = None,
        language: str | None = None,
        min_families: int | None = None,
        min_languages: int = 1,
        limit: int = 25,
        include_chance: bool = False,
        title: str | None = None,
        seed: int = 0,
        force: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Plot:
        """Return the Matplotlib figure `what` of the concepts in `names`, and write it to `path`.

        A network that is written as HTML is returned as a page, which also shows in a notebook.
        """
        concepts = [name for item in names for name in ensure_list(item)]
        options = language, min_families, limit, include_chance, title, seed, min_languages, area
        data_filter = DataFilter.from_options(**filters)
        request = services.plots.PlotRequest(what, concepts, data_filter, *options)
        return services.plots.create_plot(self.context, request, path, force)

    def cite(self, datasets: Collection[str] | None = None) -> pd.DataFrame:
        """Return the reference and licence of each of `datasets`, bundled table and method."""
        return list_citations(self.lexicon.restrict(datasets))
