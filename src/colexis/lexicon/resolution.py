"""Resolution of user-supplied language, concept and dataset names."""

from difflib import get_close_matches
from typing import NamedTuple

import pandas as pd

from colexis.catalog import ConceptTable, LanguageTable
from colexis.errors import InputError
from colexis.lexicon.tables import Tables


class Concept(NamedTuple):
    """A resolved synset. `matched_by` is `id`, `Concepticon gloss` or `label`."""

    id: str
    label: str
    gloss: str | None
    matched_by: str


def resolve_varieties(text: str, varieties: pd.DataFrame, languages: LanguageTable) -> list[str]:
    """Return the IDs of the `varieties` that `text` names: by ID, then wordnets, then others."""
    name = text.strip().lower()
    varieties = varieties.sort_values(["concepts", "id"], ascending=[False, True])
    ids = varieties["id"]
    # A case-sensitive match is first: `yue` and `YUE` may be two varieties of one wordlist.
    matches = [*ids[ids == text], *ids[ids.str.lower() == name]]
    id_matches = varieties[ids.isin(matches)]
    keys = [(key.iso, key.glottocode) for key in languages.find(text.strip())]
    keys = keys or list(zip(id_matches["iso"], id_matches["counts_as"], strict=True))
    matches += [iso for iso, _ in keys if (ids == iso).any()]
    for iso, glottocode in keys:
        same_language = (varieties["iso"] == iso) | (varieties["counts_as"] == glottocode)
        matches += list(ids[(same_language | (varieties["glottocode"] == glottocode))])
    for column in ("name", "iso", "glottocode"):
        matches += list(ids[varieties[column].str.lower() == name])
    if matches:
        return list(dict.fromkeys(matches))
    if catalog_keys := languages.find(text.strip()):
        raise InputError(f"The selected data has no words of {catalog_keys[0].name} ({text}).")
    suggestions = get_close_matches(text.strip().title(), varieties["name"].unique().tolist())
    raise InputError(
        f"{text!r} is not a known language. Pass an ISO code, a Glottocode, a variety ID or a "
        f"name.{format_suggestions(suggestions)}"
    )


def resolve_concept(text: str, tables: Tables, concepts: ConceptTable) -> Concept:
    """Resolve `text` as a synset ID, else as a Concepticon gloss, else as a label."""
    name = " ".join(text.split())
    if ":" in name:
        # Fast path: the file is sorted by ID, so this query reads few row groups.
        query = "SELECT id, label, gloss FROM synsets WHERE id = $id"
        exact = tables.query_arrow(query, {"id": name})
        if exact.num_rows:
            return Concept(**exact.to_pylist()[0], matched_by="id")
    gloss_matches = concepts.frame[concepts.frame["gloss"].str.upper() == name.upper()]
    node_id = concepts.get_node_ids().get(name.lower())
    ids = [name, f"wn:{name}", node_id, name.lower().replace("-s", "-a")]
    word_matches = concepts.frame[concepts.frame["word"].str.lower() == name.lower()]
    # A word that is no node's label resolves to the most attested of its qualified senses.
    rows = tables.query_arrow(
        """SELECT id, label, gloss, rank FROM (
            SELECT *, CASE WHEN list_contains($ids::TEXT[], id) THEN 0
                           WHEN list_contains($gloss_matches::TEXT[], id) THEN 1
                           WHEN lower(label) IN (lower($name), folded_form($name)) THEN 2
                           WHEN list_contains($word_matches::TEXT[], id)
                             OR starts_with(lower(label), folded_form($name) || ' (') THEN 3
                      END AS rank
            FROM synsets) WHERE rank NOT NULL ORDER BY rank, varieties DESC, id LIMIT 1""",
        {
            "ids": ids,
            "gloss_matches": gloss_matches["synset"].tolist(),
            "word_matches": word_matches["synset"].tolist(),
            "name": name,
        },
    ).to_pylist()
    if rows and (rows[0]["rank"] < 2 or gloss_matches.empty or not name.isupper()):
        rank = rows[0].pop("rank")
        return Concept(**rows[0], matched_by=("id", "Concepticon gloss", "label", "label")[rank])
    # An unattested Concepticon concept still resolves: callers report it as missing data.
    id_matches = concepts.frame[concepts.frame["synset"].isin(ids)]
    for candidates, matched_by in ((id_matches, "id"), (gloss_matches, "Concepticon gloss")):
        if not candidates.empty:
            row = candidates.iloc[0]
            return Concept(row["synset"], row["label"], None, matched_by)
    suggestions = get_close_matches(name.upper(), concepts.frame["gloss"].tolist())
    raise InputError(
        f"{text!r} is not a known concept. Pass a synset ID, a Concepticon gloss or a "
        f"label.{format_suggestions(suggestions)}"
    )


def format_suggestions(names: list[str]) -> str:
    """Return a "Did you mean" suffix for an error message, or "" if `names` is empty."""
    return f" Did you mean {' or '.join(names)}?" if names else ""


def resolve_dataset_name(text: str, names: list[str]) -> str:
    """Return the entry of `names` that equals `text`, falling back to a case-insensitive match."""
    matches = [name for name in names if name == text]
    matches = matches or [name for name in names if name.lower() == text.strip().lower()]
    if not matches:
        raise InputError(
            f"There is no dataset {text!r}. Run `colexis info` to list the datasets."
            + format_suggestions(get_close_matches(text, names))
        )
    return matches[0]
