"""The data behind each kind of figure, and its file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from colexis.arguments import PathArgument
from colexis.errors import InputError
from colexis.export.files import OutputGuard, get_file_format, resolve_output_path
from colexis.filters import DataFilter
from colexis.geography.geojson import AreaArgument
from colexis.plot import maps, networks, trees
from colexis.plot.categories import classify_predictions
from colexis.plot.figure import FORMATS, StyledFigure
from colexis.services import domains, mixed_model, neighbours, patterns
from colexis.services.concepts import resolve_concept, resolve_pair
from colexis.services.context import ProjectContext
from colexis.typology.analyses import ego_network, states
from colexis.typology.analyses.networks import (
    select_group_network,
    select_network,
    select_top_concepts,
)
from colexis.typology.analyses.semantic_map import SemanticMap
from colexis.typology.chance import MAX_Q_CHANCE, has_power
from colexis.typology.phylogeny import get_lineages
from colexis.typology.sampling import LanguageSample
from colexis.workspace import replace_atomically

type Plot = StyledFigure | networks.NetworkPage

#: The fields of `PlotRequest` that only some plots use.
_PLOTS_BY_PARAMETER = {
    "language": ["semantic-map"],
    "min_families": ["network", "semantic-map"],
    "min_languages": ["network"],
    "include_chance": ["network", "semantic-map", "domain"],
}


@dataclass(frozen=True)
class PlotRequest:
    """The arguments of `Project.plot` that determine the figure."""

    what: str
    names: list[str]
    data_filter: DataFilter
    language: str | None = None
    min_families: int | None = None
    limit: int = 25
    include_chance: bool = False
    title: str | None = None
    seed: int = 0
    min_languages: int = 1
    #: The languages drawn. A domain's chance model, and the mixed model, use all of `data_filter`.
    area: AreaArgument | None = None


def create_plot(
    context: ProjectContext, request: PlotRequest, path: PathArgument | None, force: bool
) -> Plot:
    """Draw the figure of `request`, and write it to `path` if that is given."""
    if request.what not in _PLOTS:
        raise InputError(f"There is no plot {request.what!r}. Choose from {', '.join(_PLOTS)}.")
    if not request.names:
        raise InputError(f"Name the concepts of the {request.what}, such as TREE and WOOD.")
    for name, plots in _PLOTS_BY_PARAMETER.items():
        if request.what not in plots and getattr(request, name) != getattr(PlotRequest, name):
            raise InputError(f"`{name}=` applies only to a {' or a '.join(plots)}. Omit it.")
    if output_path := resolve_output_path(Path(path)) if path else None:
        format = get_file_format(output_path, FORMATS)
    area = None if request.what == "domain" else request.area
    sample = context.language_index.select_sample(request.data_filter.restrict_to_area(area))
    if request.what == "network" and output_path and format == "html":
        plot: Plot = networks.render_network_page(*_prepare_network(context, sample, request))
    else:
        plot = _PLOTS[request.what](context, sample, request)
    if output_path:
        _write_plot(plot, output_path, OutputGuard(context.lexicon, force))
    return plot


def write_semantic_map(
    sample: LanguageSample, semantic_map: SemanticMap, path: PathArgument, force: bool
) -> None:
    get_file_format(output_path := resolve_output_path(Path(path)), ["svg"])
    guard = OutputGuard(sample.language_index.lexicon, force)
    _write_plot(_draw_semantic_map(sample, semantic_map), output_path, guard)


def _write_plot(plot: Plot, path: Path, guard: OutputGuard) -> None:
    with guard.protect_file(path), replace_atomically(path) as temporary_path:
        temporary_path.write_bytes(plot.serialize(get_file_format(path, FORMATS)))


def _draw_semantic_map(
    sample: LanguageSample, semantic_map: SemanticMap, title: str | None = None
) -> StyledFigure:
    caption = f"{describe_filter(sample)} Outlines are one language's words."
    caption = caption if len(semantic_map.words) else describe_filter(sample)
    return networks.draw_semantic_map(semantic_map, title or "", caption)


def describe_filter(sample: LanguageSample) -> str:
    """Return the sentence that names the data behind a figure."""
    options: dict[str, Any] = dict(sample.data_filter.to_options())
    dataset_count = len(sample.lexicon.datasets)
    if "datasets" not in options:
        is_short = dataset_count <= 4
        options = {"datasets": [*sample.lexicon.datasets["name"]] if is_short else "all", **options}
    parts = []
    for name, value in options.items():
        values = (
            [str(getattr(item, "stem", item)) for item in value] if isinstance(value, list) else []
        )
        text = "yes" if value is True else ", ".join(values) or str(value)
        parts.append(f"{name.replace('_', ' ')}: {text:.120}")
    sentence = "; ".join(parts)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _classify_languages(sample: LanguageSample, names: list[str]) -> tuple[pd.DataFrame, str]:
    """Return the languages with data, each with a `category` and `forms`, and a title."""
    if len(names) != 2:
        rows = patterns.find_patterns(sample, names).list_languages().dropna(subset="pattern")
        form_columns = [f"forms_{number}" for number in range(1, len(names) + 1)]
        rows, title = rows.assign(category=rows["pattern"]), ", ".join(names)
    else:
        a, b = resolve_pair(sample.language_index.lexicon, *names)
        rows = states.get_language_states(sample, a, b).query(f"state != '{states.NO_DATA}'")
        form_columns = ["forms_a", "forms_b"]
        rows = rows.assign(
            shared=rows["shared"].where(rows["state"] != states.UNDERSPECIFIED, rows["broad_forms"])
        )
        rows, title = rows.assign(category=rows["state"]), f"‘{a.label}’ and ‘{b.label}’"
    forms = [states.summarize_forms(*row) for row in rows[["shared", *form_columns]].to_numpy()]
    return rows.assign(forms=forms), title


def _list_outlines(sample: LanguageSample) -> list[np.ndarray]:
    areas = map(sample.language_index.parse_area, sample.data_filter.within)
    return [ring for area in areas for ring in area.outlines()]


def _plot_map(context: ProjectContext, sample: LanguageSample, request: PlotRequest) -> Plot:
    languages, title = _classify_languages(sample, request.names)
    caption = describe_filter(sample)
    return maps.draw_map(languages, request.title or title, caption, _list_outlines(sample))


def _plot_surface(context: ProjectContext, sample: LanguageSample, request: PlotRequest) -> Plot:
    fitted_sample, caption = _select_fitted_sample(sample, request)
    surface = mixed_model.compute_surface(fitted_sample, *request.names)
    languages, title = _classify_languages(sample, request.names)
    outlines = _list_outlines(sample)
    return maps.draw_map(languages, request.title or title, caption, outlines, surface)


def _plot_predictions(
    context: ProjectContext, sample: LanguageSample, request: PlotRequest
) -> Plot:
    fitted_sample, caption = _select_fitted_sample(sample, request)
    rows = mixed_model.predict_languages(fitted_sample, *request.names)
    rows = rows[rows["language"].isin(sample.hierarchy.languages["language"])]
    classes = classify_predictions(rows["probability"])
    rows = rows.assign(category=classes.where(rows["state"] == states.NO_DATA, rows["state"]))
    title = request.title or _classify_languages(sample, request.names)[1]
    caption += " Languages without data show the model's probability."
    return maps.draw_map(rows, title, caption, _list_outlines(sample))


def _select_fitted_sample(
    sample: LanguageSample, request: PlotRequest
) -> tuple[LanguageSample, str]:
    """Return the sample to which the model of a figure of `sample` is fitted, and a caption."""
    if len(request.names) != 2:
        raise InputError(f"The model is fitted to 2 concepts, not {len(request.names)}.")
    remark = " The fit also uses the languages outside the area." if request.area else ""
    fitted_sample = sample.language_index.select_sample(request.data_filter)
    return fitted_sample, describe_filter(sample) + remark


def _plot_tree(context: ProjectContext, sample: LanguageSample, request: PlotRequest) -> Plot:
    languages, title = _classify_languages(sample, request.names)
    languages = languages.sort_values("name")
    families = pd.factorize(languages["family"].fillna(languages["language"]))[0]
    lineages = get_lineages(sample.language_index.tree, languages["language"].tolist(), families)
    caption = f"{describe_filter(sample)} Branch lengths show no dates."
    return trees.draw_tree(languages, lineages, request.title or title, caption)


def _plot_semantic_map(
    context: ProjectContext, sample: LanguageSample, request: PlotRequest
) -> Plot:
    synsets = domains.resolve_domain(context, request.names)
    semantic_map = domains.build_semantic_map(
        sample,
        synsets,
        request.language,
        request.min_families or 2,
        request.seed,
        request.include_chance,
    )
    return _draw_semantic_map(sample, semantic_map, request.title)


def _plot_network(context: ProjectContext, sample: LanguageSample, request: PlotRequest) -> Plot:
    return networks.draw_network(*_prepare_network(context, sample, request))


def _plot_domain(context: ProjectContext, sample: LanguageSample, request: PlotRequest) -> Plot:
    synsets = domains.resolve_domain(context, request.names)
    group = sample.language_index.parse_area(request.area or "world")
    world_pairs, group_pairs = (
        domains.build_networks(
            sample, synsets, [area], "area", False, request.seed, None, request.include_chance
        )
        for area in ("world", request.area or "world")
    )
    if world_pairs.empty:
        raise InputError("No pair of these concepts is linked, so there is no network.")
    nodes, edges = select_group_network(
        group_pairs, select_top_concepts(world_pairs, request.limit)
    )
    unit = "language" if group.is_genealogical else "family"
    edges = edges.assign(
        families=edges["colexifying" if group.is_genealogical else "colexifying_families"]
    )
    caption = f"{_describe_links(sample, request)} Colours are communities."
    is_directed = sample.data_filter.relation == "affix"
    return networks.draw_network(
        nodes, edges, request.title or group.name, caption, is_directed, unit
    )


def _is_domain_name(context: ProjectContext, name: str) -> bool:
    """Return whether `name` is a domain. A name in capitals, such as BODY, is a concept."""
    try:
        return not name.isupper() and bool(domains.resolve_domain(context, name))
    except InputError:
        return False


def _prepare_network(
    context: ProjectContext, sample: LanguageSample, request: PlotRequest
) -> tuple[pd.DataFrame, pd.DataFrame, str, str, bool]:
    """Return the nodes, edges, title and caption of a network, and whether it is directed."""
    names, title = request.names, ""
    min_families = request.min_families or 1
    if len(names) > 1 or _is_domain_name(context, names[0]):
        if request.min_languages > 1:
            raise InputError("`min_languages=` applies only to one concept's network. Omit it.")
        synsets = domains.resolve_domain(context, names)
        nodes, edges = select_network(
            sample, synsets, min_families, request.include_chance, request.seed
        )
    else:
        concept = resolve_concept(context.lexicon, names[0])
        title, thresholds = (
            f"Colexifications of ‘{concept.label}’",
            (request.min_languages, min_families),
        )
        rows = neighbours.find_concept_neighbours(
            context, [concept.id], None, thresholds, sample.data_filter.to_options()
        )
        rows = ego_network.select_drawn_neighbours(
            sample, rows, request.limit, request.include_chance
        )
        network = ego_network.build_ego_network(sample, rows, *thresholds, request.include_chance)
        nodes, edges = ego_network.add_centre(network, rows, concept.id, concept.label)
    caption = _describe_links(sample, request)
    for count, unit in ((min_families, "families"), (request.min_languages, "languages")):
        caption += f" Links have at least {count} {unit}." if count > 1 else ""
    is_directed = sample.data_filter.relation == "affix"
    return nodes, edges, request.title or title, f"{caption} Colours are communities.", is_directed


def _describe_links(sample: LanguageSample, request: PlotRequest) -> str:
    if request.include_chance or not has_power(sample):
        return describe_filter(sample)
    return f"{describe_filter(sample)} Links exceed chance (q < {MAX_Q_CHANCE})."


_PLOTS = {
    "map": _plot_map,
    "network": _plot_network,
    "domain": _plot_domain,
    "tree": _plot_tree,
    "semantic-map": _plot_semantic_map,
    "surface": _plot_surface,
    "predictions": _plot_predictions,
}
