"""Embeddings: a word's nearest neighbours, their 2D projection, and explanatory paths."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from colexis.dashboard import query_params, scores
from colexis.dashboard.components import figures, search_box, table, text, widgets
from colexis.dashboard.components.table import Column, Link
from colexis.dashboard.components.text import make_link, make_tag, make_word
from colexis.dashboard.context import PageContext
from colexis.dashboard.query_params import make_page_url, make_view_url
from colexis.lexicon import search

_NEAREST_METHOD = (
    "A word's vector is made of those of its senses, trained on the colexification graph, "
    "so all languages share one space. The plot is a 2D projection of the words shown, with "
    "overlapping labels moved apart."
)
_EXPLANATION_METHOD = (
    "The pairs of senses that add most to the two words' score, each with its part of that score, "
    "and the path between them with the languages that attest each step."
)


def render_page(context: PageContext) -> None:
    word, language = query_params.get("word"), query_params.get("language", "eng")
    if not word:
        word, language = context.get_or_compute("example word", lambda: _find_example_word(context))
    cells = st.columns([3, 2.3, 2.3, 2])
    with cells[1]:
        search_language = search_box.select_language(context, "Words of", "in", hint="Any language")
    with cells[0]:
        suggest = search_box.suggest_words(context, _make_word_url, search_language)
        search_box.render("word", "A word", word, "In any language", suggest)
    with cells[2]:
        to_language = search_box.select_language(
            context, "Nearest words in", "to", hint="Its own language", resets="other"
        )
    status = scores.get_model_status(context).set_index("model")
    # A stale model stays selected, so that a change of the data never changes the model.
    stored = status[status["state"] != "not trained"]
    with cells[3]:
        default = (stored if len(stored) else status[status["default"]]).index[-1]
        model_name = widgets.select_one("Model", "model", status.index, default).lower()
    subtitle = f"{search_box.get_language_name(context, language)}, and the words nearest to it"
    if to_language:
        subtitle += f" in {search_box.get_language_name(context, to_language)}"
    text.render_title(make_word(word), f"{subtitle}, by the {model_name} model")
    model = context.project.models.load_if_current(model_name)
    if model is None:
        scores.offer_training(context, model_name, "page")
        return

    context = replace(context, cache_namespace=str(model.artifact.directory))
    with st.spinner("Reading the language's words."):
        arguments = word, language, to_language or None
        result = context.call(context.project.projection, *arguments, model=model_name, limit=24)
    nearest = result.value[1:]
    if nearest.empty:
        text.render_empty("No other word of this language has a vector. Choose a larger language.")
        return
    other_word = query_params.get("other", nearest["word"].iloc[0])
    left, right = st.columns([11, 8], gap="medium")
    with left:
        _render_projection(result.value, word, other_word)
    with right:
        table.render_heading("Nearest words", "nearest-words", result, _NEAREST_METHOD)
        link = Link(make_view_url(other=None), {"other": "word"})
        columns = [Column("word", kind="form", link=link), Column("similarity", kind="score")]
        table.render("nearest", nearest, columns, 290)
    _render_explanation(context, model_name, word, language, other_word, to_language or language)


def _make_word_url(form: str, language: str) -> str:
    return make_view_url(word=form, language=language, other=None)


def _find_example_word(context: PageContext) -> tuple[str, str]:
    lexicon = context.project.lexicon
    if "eng" in lexicon.varieties["id"].tolist() and len(lexicon.lookup(["mountain"], "eng")):
        return "mountain", "eng"
    first = context.project.evidence(*context.find_example_pair("TREE", "WOOD")).iloc[0]
    return first["forms"][0], first["language"]


def _render_projection(rows: pd.DataFrame, word: str, other_word: str) -> None:
    min_score = rows["similarity"].min()
    nodes = [
        {
            "id": i,
            "label": row.word,
            "x": row.x,
            "y": row.y,
            "isCentre": i == 0,
            "size": 0.5 * (row.similarity - min_score) / max(1 - min_score, 1e-6),
            "group": 2 if row.word == other_word else 1,
            "tooltip": [row.word, f"similarity {row.similarity:.3f}"],
            "href": _make_word_url(row.word, row.language),
        }
        for i, row in enumerate(rows.itertuples())
    ]
    caption = "Click a word here to go to it, or in the list to see why it is close."
    figures.render_network("2d", word, nodes, [], height=350, file="nearest-words", caption=caption)


def _render_explanation(
    context: PageContext, model: str, word: str, language: str, other_word: str, to_language: str
) -> None:
    title, box = st.columns([14, 5], vertical_alignment="bottom")
    with box:
        suggest = search_box.suggest_words(
            context, lambda form, _: make_view_url(other=form), to_language
        )
        search_box.render("other", "Explain another word", other_word, "", suggest)
    with title:
        result = context.call(
            context.project.explain, word, other_word, language, to_language, model=model
        )
        score = f" ({result.value['similarity'].iloc[0]:.2f})" if len(result.value) else ""
        words = make_word(word), " and ", make_word(other_word)
        heading = make_tag("span", "What joins ", *words, score)
        table.render_heading(heading, "explanation", result, _EXPLANATION_METHOD)
    synsets = [*result.value["source"], *result.value["target"]]
    senses = search.describe_synsets(context.project.lexicon, synsets)
    glosses = {sense["synset"]: sense["gloss"] for sense in senses}
    text.render(*(_format_path(steps, glosses) for _, steps in result.value.groupby("rank")))


def _format_path(steps: pd.DataFrame, glosses: Mapping[str, str | None]) -> text.Html:
    def make_sense_link(synset: str, label: str) -> text.Html:
        gloss, href = glosses.get(synset) or "", make_page_url("", concept=synset)
        details = [make_tag("small", text.truncate(gloss, 60))] if gloss else []
        return make_tag("a", label, *details, css="sense", href=href, title=gloss)

    first = steps.iloc[0]
    parts = [
        make_tag("b", f"{first['contribution']:+.2f}"),
        make_sense_link(first["source"], first["source_label"]),
    ]
    for step in steps.itertuples():
        parts += [_format_step(step), make_sense_link(step.target, step.target_label)]
    return make_tag("div", *parts, css="path")


def _format_step(step: Any) -> text.Html:
    if not step.languages:
        return make_tag("span", step.link, css="step muted")
    coverage = text.format_coverage(step.languages, step.families)
    if step.link == "colexification":
        href = make_page_url("", concept=step.source, edge=[step.source, step.target])
        link = make_link(coverage, href)
    else:
        link = make_tag("span", f"{step.link} · {coverage}")
    examples = [part for word in step.attested_by[:2] for part in (" · ", make_word(word))]
    return make_tag("span", link, make_tag("small", *examples[1:]), css="step")
