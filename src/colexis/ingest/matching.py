"""Propose review rows, and convert reviewed rows to a build's `MatchDecisions`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa

from colexis.catalog import (
    ConceptTable,
    LanguageKey,
    LanguageTable,
    load_wordnet_synsets,
)
from colexis.catalog.match_checks import describe_wordlists
from colexis.catalog.synset_ids import BABELNET_ID, parse_wordnet_id
from colexis.errors import FileError, InputError
from colexis.ingest.form_review import record_restored_form
from colexis.ingest.linking.corrections import propose_sense_rows, read_proposed_matches
from colexis.ingest.review import ReviewKey, ReviewRow, ReviewTable, save_applied_edits
from colexis.ingest.tables.cells import clean_cell
from colexis.lexicon.build import load_concept_table
from colexis.lexicon.dataset_storage import StoredDataset, read_merged_table
from colexis.lexicon.decisions import MatchDecisions
from colexis.lexicon.resolution import format_suggestions
from colexis.progress import log

_UNCHECKED_ID = re.compile(f"{BABELNET_ID}|own:.+")
_MAX_LISTED = 5
# The kinds of row that name something in one dataset.
_DATASET_KINDS = ("concept", "language", "sense")


def resolve_matches(
    review: ReviewTable,
    generation_path: Path,
    datasets: Collection[StoredDataset],
    added_names: Collection[str],
    is_migration: bool = False,
) -> tuple[ReviewTable, MatchDecisions]:
    """Return `review` with proposals for the `added` datasets, edits kept, and its decisions.

    In a migration all proposals are renewed, and an invalid edit is logged instead of raised.
    """
    matcher = _Matcher(generation_path, datasets)
    rows, unused = _resolve_row_keys(review.rows.values(), datasets)
    pending = {
        name: source
        for source in datasets
        if source.dataset.kind in ("wordlist", "dictionary")
        # A row may have been deleted, or a spreadsheet may have converted its gloss to a date.
        if (name := source.dataset.name) in added_names
        or is_migration
        or any(("concept", name, gloss) not in rows for gloss in _list_glosses_to_match(source))
    }
    proposed = {row.key: row for row in matcher.propose_rows(pending.values())}
    rows = _merge_proposals(rows, proposed, pending)
    for name in (name for name, source in pending.items() if source.dataset.needs_matching):
        _log_matches(name, [rows[key] for key, row in proposed.items() if row.dataset == name])
    decisions, applied_rows = matcher.build_decisions(rows.values(), review.path, is_migration)
    save_applied_edits(generation_path, applied_rows)
    for row in (row for row in unused if row.edited or row.line is None):
        cause = f"the project has no {row.kind} {row.name!r} in a dataset {row.dataset!r}"
        if row.line is None:
            raise InputError(f"Nothing to edit: {cause}. `colexis review` lists the rows.")
        log.warning(f"{review.path}, row {row.line}: this edit is not used, as {cause}.")
    all_rows = sorted([*rows.values(), *unused], key=lambda row: (row.dataset, row.key))
    return replace(review, rows={row.key: row for row in all_rows}), decisions


def _merge_proposals(
    rows: dict[ReviewKey, ReviewRow], proposed: dict[ReviewKey, ReviewRow], renewed: Collection[str]
) -> dict[ReviewKey, ReviewRow]:
    """Replace the `rows` of the `renewed` datasets by `proposed`, keeping what the user entered."""
    merged = dict(proposed)
    for key, row in rows.items():
        if key in proposed and row.line is None:
            # An edit passed with a new dataset, whose empty match would not count as an edit.
            merged[key] = replace(proposed[key], match=row.match, user_cells=row.user_cells)
        elif key in proposed and not row.edited:
            merged[key] = replace(proposed[key], user_cells=row.user_cells)
        elif row.edited or row.user_cells or row.dataset not in renewed or row.kind == "form":
            merged[key] = row
    return merged


def _list_unlinked_glosses(source: StoredDataset) -> list[str]:
    references = source.read_table("concepts")["id"].to_pylist()
    return [r.removeprefix("own:") for r in references if r.startswith("own:")]


def _list_glosses_to_match(source: StoredDataset) -> list[str]:
    return _list_unlinked_glosses(source) if source.dataset.needs_matching else []


def _normalize_key(key: ReviewKey) -> tuple[str, ...]:
    return tuple(clean_cell(text).casefold() for text in key)


def _resolve_row_keys(
    review_rows: Collection[ReviewRow], sources: Collection[StoredDataset]
) -> tuple[dict[ReviewKey, ReviewRow], list[ReviewRow]]:
    """Return `review_rows` keyed by the names in `sources`, and the edits that match none.

    Case is ignored, since a spreadsheet saves the gloss `true` as `TRUE`.
    """
    referenced = {(row.kind, row.dataset.casefold()) for row in review_rows}
    edited = {
        (row.kind, row.dataset.casefold()) for row in review_rows if row.edited or row.line is None
    }
    # The proposals that the table may not list: senses, and languages that a code identifies.
    unlisted: dict[ReviewKey, str] = {}
    dataset_names = {source.dataset.name for source in sources}
    keys: dict[ReviewKey, ReviewKey] = {}
    for source in sources:
        dataset = source.dataset.name
        if ("concept", dataset.casefold()) in referenced:
            for gloss in _list_unlinked_glosses(source):
                keys["concept", dataset, gloss] = ("concept", dataset, gloss)
        if ("sense", dataset.casefold()) in edited:
            for name, match in read_proposed_matches(source).items():
                keys["sense", dataset, name] = ("sense", dataset, name)
                unlisted["sense", dataset, name] = match
        if ("language", dataset.casefold()) in referenced:
            for variety in source.row_counts:
                for name in (variety.removeprefix(f"{dataset}-"), variety):
                    keys["language", dataset, name] = ("language", dataset, variety)
        if ("language", dataset.casefold()) in edited:
            for variety_row in source.read_table("varieties").to_pylist():
                code = variety_row["glottocode"] or variety_row["iso"] or ""
                unlisted["language", dataset, variety_row["id"]] = code
    normalized_keys = {_normalize_key(alias): key for alias, key in keys.items()}
    rows, unused = {}, []
    # Edits come last, so that they override a proposal with the same key.
    for row in sorted(review_rows, key=lambda row: (row.edited, row.line is None)):
        is_proposed_sense = row.kind == "sense" and not row.edited and row.line is not None
        if row.kind not in _DATASET_KINDS or (is_proposed_sense and row.dataset in dataset_names):
            rows[row.key] = row
        elif key := keys.get(row.key) or normalized_keys.get(_normalize_key(row.key)):
            # Giving a language its source's own code confirms that code, so it stays an edit.
            is_unlisted = row.line is None and not (row.kind == "language" and row.match)
            proposed = row.proposed or (unlisted.get(key, "") if is_unlisted else "")
            rows[key] = replace(row, dataset=key[1], name=key[2], proposed=proposed)
        elif row.edited or row.user_cells or row.line is None:
            unused.append(row)
    return rows, unused


def _log_matches(dataset: str, rows: Collection[ReviewRow]) -> None:
    counts = Counter(row.kind for row in rows if row.status == "matched")
    if counts:
        log.info(
            f"{dataset}: matched glosses ({counts['concept']:,}) and language names "
            f"({counts['language']:,}). Check them with `colexis review`."
        )
    if names := [repr(row.name) for row in rows if row.status == "unmatched"]:
        suffix = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
        log.warning(
            f"{dataset}: unmatched, and kept under their own names: "
            f"{', '.join(names[:_MAX_LISTED])}{suffix}. `colexis review` gives suggestions."
        )


def _format_key(key: LanguageKey) -> str:
    return f"{key.glottocode} ({key.name})"


class _Matcher:
    def __init__(self, generation_directory: Path, datasets: Collection[StoredDataset]) -> None:
        self._variety_ids = {source.dataset.name: list(source.row_counts) for source in datasets}
        self._generation_directory = generation_directory

    @cached_property
    def _languages(self) -> LanguageTable:
        return LanguageTable(read_merged_table(self._generation_directory, "languoids"))

    @cached_property
    def _concepts(self) -> ConceptTable:
        return load_concept_table(self._generation_directory, {})

    @cached_property
    def _ids_by_gloss(self) -> dict[str, int]:
        frame = self._concepts.frame
        return dict(zip(frame["gloss"], frame["concepticon"].tolist(), strict=True))

    @cached_property
    def _synsets(self) -> set[str]:
        return set(load_wordnet_synsets()["id"])

    def propose_rows(self, sources: Collection[StoredDataset]) -> Iterator[ReviewRow]:
        for source in sources:
            if source.dataset.kind == "dictionary":
                yield from propose_sense_rows(source)
            if glosses := _list_glosses_to_match(source):
                names = {concept: gloss for gloss, concept in self._ids_by_gloss.items()}
                for row in self._concepts.match(glosses).itertuples():
                    match = "" if pd.isna(row.concepticon) else names[row.concepticon]
                    hint = " | ".join(row.suggestions)
                    yield ReviewRow("concept", source.dataset.name, row.gloss, match, match, hint)
        if attested := [source for source in sources if source.row_counts]:
            yield from self._propose_languages(attested)

    def _propose_languages(self, sources: Collection[StoredDataset]) -> Iterator[ReviewRow]:
        """Yield the varieties that no code identifies, and those whose code may be wrong."""
        tables = {source.dataset.name: source.read_table("varieties") for source in sources}
        names = pd.Series([name for name, table in tables.items() for _ in range(len(table))])
        varieties = pa.concat_tables(tables.values()).to_pandas()
        varieties = describe_wordlists(self._languages, varieties, names).assign(dataset=names)
        varieties = varieties.fillna({"flag": "", "rejected_glottocode": ""})
        has_code = varieties["matched_by"].isin(["glottocode", "iso"])
        for row in varieties[(varieties["flag"] != "") | ~has_code].itertuples():
            is_matched = pd.notna(row.matched_by)
            match = _format_key(self._languages.find(row.glottocode)[0]) if is_matched else ""
            similar = self._languages.suggest(row.name) if row.flag or not match else []
            similar += self._languages.find(row.rejected_glottocode)
            options = dict.fromkeys(text for text in map(_format_key, similar) if text != match)
            key = ("language", row.dataset, row.id)
            yield ReviewRow(*key, match, match, " | ".join(options), flagged_for=row.flag)

    def build_decisions(
        self, rows: Iterable[ReviewRow], path: Path, skip_invalid: bool
    ) -> tuple[MatchDecisions, list[ReviewRow]]:
        """Return the decisions of `rows`, and the rows that are valid."""
        decisions, valid_rows = MatchDecisions(), []
        for row in rows:
            try:
                self._record_decision(row, decisions)
                valid_rows.append(row)
            except InputError as error:
                if row.line is None:
                    raise
                if not skip_invalid:
                    raise FileError(path, str(error), row.line) from None
                log.warning(f"{path}, row {row.line}: this edit is not applied. {error}")
        return decisions, valid_rows

    def _record_decision(self, row: ReviewRow, decisions: MatchDecisions) -> None:
        match row.kind:
            case "concept" if row.match:
                glosses = decisions.concepts.setdefault(row.dataset, {})
                glosses[f"own:{row.name}"] = self._resolve_concept(row.match)
            case "sense" if row.edited:
                senses = decisions.senses.setdefault(row.dataset, {})
                senses[row.name] = self._resolve_concept(row.match) if row.match else None
            case "language" if row.edited:
                glottocode = self._resolve_glottocode(row.match) if row.match else None
                decisions.languages[row.name] = glottocode
            case "synset":
                synset = self._resolve_concept(row.match) if row.match else None
                decisions.synsets[self._resolve_concepticon_id(row.name)] = synset
            case "form":
                record_restored_form(row, self._variety_ids.get(row.dataset, []), decisions)
            case kind if kind not in _DATASET_KINDS:
                kinds = "concept, sense, language, synset or form"
                raise InputError(f"{kind!r} is not a row kind. Use {kinds}.")

    def _resolve_concept(self, text: str) -> str:
        if _UNCHECKED_ID.fullmatch(text):
            return text
        # A suggestion may be pasted whole, as in `wn:09213565-n (bank)`.
        if synset := parse_wordnet_id(text.partition(" (")[0]):
            if synset not in self._synsets:
                raise InputError(f"WordNet 3.0 has no synset {text}.")
            return synset
        return f"concepticon:{self._resolve_concepticon_id(text)}"

    def _resolve_concepticon_id(self, text: str) -> int:
        number = text.removeprefix("concepticon:")
        if number.isdecimal() and int(number) in self._ids_by_gloss.values():
            return int(number)
        if text.upper() not in self._ids_by_gloss:
            hint = format_suggestions(get_close_matches(text.upper(), list(self._ids_by_gloss)))
            raise InputError(f"{text!r} is not a Concepticon gloss or id, nor a synset id.{hint}")
        return self._ids_by_gloss[text.upper()]

    def _resolve_glottocode(self, text: str) -> str:
        # A suggestion may be pasted whole, as in `kala1256 (Kalamang)`.
        keys = self._languages.find(text) or self._languages.find(text.partition(" (")[0])
        candidates = {key.glottocode: key for key in keys if key.glottocode}
        if len(candidates) != 1:
            options = [*map(_format_key, candidates.values() or self._languages.suggest(text))]
            raise InputError(
                f"{text!r} does not name one language. Give its Glottocode."
                f"{format_suggestions(options)}"
            )
        return next(iter(candidates))
