"""The review rows of suspect forms, through which the user restores them."""

from dataclasses import replace

from colexis.errors import InputError
from colexis.ingest.review import ReviewRow, ReviewTable
from colexis.lexicon.decisions import MatchDecisions
from colexis.lexicon.suspect_forms import read_suspect_forms
from colexis.workspace import Generation

#: The `match` that restores a form.
KEEP = "keep"
#: Between the variety ID and the form in a row's `name`.
_SEPARATOR = ": "


def record_restored_form(row: ReviewRow, variety_ids: list[str], decisions: MatchDecisions) -> None:
    """Add the form of `row` to `decisions` if it is restored. `variety_ids` are its dataset's."""
    if row.match and row.match.lower() != KEEP:
        raise InputError(
            f"{row.match!r} is not a match for a form. Use {KEEP!r} to restore the form, or leave "
            "the match empty to set it aside."
        )
    # A variety ID may itself contain the separator.
    for variety in variety_ids if row.match else ():
        if row.name.startswith(prefix := f"{variety}{_SEPARATOR}"):
            restored = decisions.restored_forms.setdefault(row.dataset, [])
            restored.append((variety, row.name.removeprefix(prefix)))


def update_form_rows(review: ReviewTable, generation: Generation) -> ReviewTable:
    """Return `review` with a row for each suspect form of `generation`. Edits are kept."""
    rows = {
        key: row
        for key, row in review.rows.items()
        if row.kind != "form" or row.user_cells or (row.edited and row.line)
    }
    for suspect in read_suspect_forms(generation).itertuples():
        key = ("form", suspect.dataset, f"{suspect.language}{_SEPARATOR}{suspect.form}")
        row = review.rows.get(key, ReviewRow(*key))
        rows[key] = replace(row, suggestions=KEEP, flagged_for=suspect.reason)
    if unknown_keys := [key for key in review.rows.keys() - rows if review.rows[key].line is None]:
        _, dataset, name = unknown_keys[0]
        raise InputError(
            f"Nothing to edit: no form {name!r} of a dataset {dataset!r} is set aside. "
            "`colexis review` lists the rows."
        )
    return replace(review, rows=dict(sorted(rows.items(), key=lambda item: (item[0][1], item[0]))))
