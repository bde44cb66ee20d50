"""Export of colexifications as a CLDF StructureDataset, with one parameter per concept pair."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd
import pyarrow as pa

from colexis.errors import InputError
from colexis.export import queries
from colexis.export.citations import list_citations
from colexis.lexicon import Concept, Lexicon
from colexis.table_format import format_csv
from colexis.typology.relations import get_relation

#: The number of most widespread pairs that are exported by default.
DEFAULT_PAIR_COUNT = 50
type Pair = tuple[str, str]
type StateGetter = Callable[[Concept, Concept], pd.DataFrame]

_CODES_BY_STATE = {"colexifies": "present", "distinguishes": "absent"}
_CODE_DESCRIPTIONS = {
    "present": "One word has both meanings.",
    "absent": "Both meanings have words, and none has both.",
}
_PARTIAL_CODE_DESCRIPTIONS = {
    "present": "Two words for the meanings have this relation.",
    "absent": "Both meanings have words, and no two have this relation.",
}
#: For each relation, the infix of a parameter's name, and the template of its description.
_RELATION_DESCRIPTIONS = {
    "full": ("=", "Does one word mean both ‘{}’ and ‘{}’?"),
    "affix": ("in", "Is a word for ‘{}’ part of a word for ‘{}’?"),
    "overlap": ("overlaps", "Do words for ‘{}’ and ‘{}’ share a part?"),
    "loose": ("~", "Are words for ‘{}’ and ‘{}’ identical, or is one part of the other?"),
}
_LANGUAGE_COLUMNS = {
    "name": "Name",
    "macroarea": "Macroarea",
    "latitude": "Latitude",
    "longitude": "Longitude",
    "glottocode": "Glottocode",
    "iso": "ISO639P3code",
    "family": "Family",
    "id": "Variety",
}
_PAIR_COLUMNS = ["Source_Synset", "Source_Concepticon_ID", "Target_Synset", "Target_Concepticon_ID"]


def select_pairs(
    lexicon: Lexicon, members: pa.Table, pairs: Iterable[str | Pair], min_families: int
) -> list[Pair]:
    """Resolve `pairs`, given as `TREE=WOOD` or as tuples, to synset pairs.

    If `pairs` is empty, return all pairs that `min_families` families of `members` colexify, or the
    `DEFAULT_PAIR_COUNT` most widespread pairs if `min_families` is 0.
    """
    requested = [pairs] if isinstance(pairs, str) else pairs
    if resolved := [_resolve_pair(lexicon, pair) for pair in requested]:
        return list(dict.fromkeys(resolved))
    limit = "" if min_families else f"LIMIT {DEFAULT_PAIR_COUNT}"
    widespread = lexicon.sql(f"{queries.build_pairs_query(min_families)} {limit}", members=members)
    if widespread.empty:
        raise InputError(f"No colexification meets `min_families={min_families}`. Pass `pairs=`.")
    return list(zip(widespread["source"], widespread["target"], strict=True))


def _resolve_pair(lexicon: Lexicon, pair: str | Pair) -> Pair:
    names = pair.split("=") if isinstance(pair, str) else pair
    synsets = [lexicon.concept(name.strip()).id for name in names if len(names) == 2]
    if get_relation(lexicon) != "affix":
        synsets.sort()
    if len(set(synsets)) != 2:
        raise InputError(f"{pair!r} is not two different concepts. Write a pair like TREE=WOOD.")
    return synsets[0], synsets[1]


def write_cldf(
    lexicon: Lexicon,
    varieties: pd.DataFrame,
    pairs: Sequence[Pair],
    get_states: StateGetter,
    directory: Path,
) -> int:
    """Write one value per pair and row of `varieties` to `directory`, and return their number.

    `get_states` returns a pair's state and shared forms in each variety.
    """
    parameters = _build_parameter_table(lexicon, pairs)
    languages = _build_language_table(varieties)
    values = pd.concat(
        _build_value_table(parameter, languages, get_states(*map(lexicon.concept, pair)))
        for parameter, pair in zip(parameters["ID"], pairs, strict=True)
    )
    is_full = get_relation(lexicon) == "full"
    descriptions = _CODE_DESCRIPTIONS if is_full else _PARTIAL_CODE_DESCRIPTIONS
    code_rows = [
        (f"{parameter}-{code}", parameter, code, description)
        for parameter, (code, description) in product(parameters["ID"], descriptions.items())
    ]
    codes = pd.DataFrame(code_rows, columns=["ID", "Parameter_ID", "Name", "Description"])
    tables = {"Value": values, "Language": languages, "Parameter": parameters, "Code": codes}
    _write_dataset(directory, {f"{name}Table": rows for name, rows in tables.items()}, lexicon)
    return len(values)


def _create_ids(names: Iterable[str]) -> list[str]:
    """Return a unique CLDF identifier (ASCII letters, digits, _ and -) for each of `names`."""
    slug_counts: Counter[str] = Counter()
    identifiers = []
    for name in names:
        ascii_name = normalize("NFKD", name).encode("ascii", "ignore").decode()
        slug = re.sub(r"[^A-Za-z0-9-]+", "_", ascii_name).strip("_-") or "x"
        slug_counts[slug] += 1
        # Slugs never contain a double underscore, so a numbered slug cannot collide.
        identifiers.append(slug if slug_counts[slug] == 1 else f"{slug}__{slug_counts[slug]}")
    return identifiers


def _build_language_table(varieties: pd.DataFrame) -> pd.DataFrame:
    languages = varieties[list(_LANGUAGE_COLUMNS)].rename(columns=_LANGUAGE_COLUMNS)
    patterns = {"Glottocode": r"[a-z0-9]{4}[1-9]\d{3}", "ISO639P3code": "[a-z]{3}"}
    for column, pattern in patterns.items():
        codes = languages[column].astype("string")
        languages[column] = codes.where(codes.str.fullmatch(pattern, na=False))
    return languages.assign(ID=_create_ids(varieties["id"]))


def _build_parameter_table(lexicon: Lexicon, pairs: Sequence[Pair]) -> pd.DataFrame:
    synsets = [synset for pair in pairs for synset in pair]
    labels = {synset: synset for synset in synsets} | lexicon.get_labels(synsets)
    get_concepticon_id = lexicon.concepts.frame.set_index("synset")["concepticon"].astype(str).get
    symbol, question = _RELATION_DESCRIPTIONS[get_relation(lexicon)]
    names = [f"{labels[a]} {symbol} {labels[b]}" for a, b in pairs]
    rows = [(a, get_concepticon_id(a), b, get_concepticon_id(b)) for a, b in pairs]
    return pd.DataFrame(rows, columns=_PAIR_COLUMNS).assign(
        ID=_create_ids(names),
        Name=names,
        Description=[question.format(labels[a], labels[b]) for a, b in pairs],
    )


def _build_value_table(
    parameter: str, languages: pd.DataFrame, states: pd.DataFrame
) -> pd.DataFrame:
    states = states.set_index("variety").reindex(languages["Variety"]).set_axis(languages.index)
    value = states["state"].map(_CODES_BY_STATE).astype("string")
    return pd.DataFrame(
        {
            "ID": languages["ID"] + f"-{parameter}",
            "Language_ID": languages["ID"],
            "Parameter_ID": parameter,
            "Value": value.fillna("?"),
            "Code_ID": f"{parameter}-" + value,
            "Comment": states["state"].fillna("no data").where(value.isna()),
            "Forms": states["shared"].where(value.eq("present").fillna(False)),
        }
    )


def _write_dataset(directory: Path, tables: dict[str, pd.DataFrame], lexicon: Lexicon) -> None:
    from pycldf import StructureDataset

    dataset: Any = StructureDataset.in_dir(directory)
    dataset.add_component("LanguageTable", "Family", "Variety")
    dataset.add_component("ParameterTable", *_PAIR_COLUMNS)
    dataset.add_component("CodeTable")
    dataset.add_columns("ValueTable", {"name": "Forms", "datatype": "json"})
    dataset.properties["dc:title"] = "Colexifications"
    dataset.properties["dc:description"] = "Exported by colexis. The value ? means no data."
    dataset.properties["prov:wasDerivedFrom"] = [
        {"dc:title": row.title, "dc:license": row.licence, "dc:bibliographicCitation": row.citation}
        for row in list_citations(lexicon).itertuples()
        if row.kind != "method"
    ]
    dataset.write_metadata()
    # pycldf's writer validates each cell, which takes seconds for a large sample.
    for component, rows in tables.items():
        table = dataset[component]
        ordered = rows.reindex(columns=[column.name for column in table.tableSchema.columns])
        # Programs read CLDF, and would take the apostrophe that escapes a formula for data.
        text = format_csv(ordered, escape_formulas=False)
        (directory / str(table.url)).write_text(text, encoding="utf-8", newline="")
