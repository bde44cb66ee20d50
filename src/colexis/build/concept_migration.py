"""Migration of saved domains and review edits that name a concept by its format-1 synset."""

from collections.abc import Mapping
from dataclasses import replace

from colexis.catalog import ConceptTable
from colexis.catalog.synset_ids import parse_wordnet_id
from colexis.errors import FileError
from colexis.ingest.review import ReviewRow, ReviewTable
from colexis.workspace import Generation, Workspace, read_json, write_json

#: The format-1 synset of each concept that has since moved, by Concepticon ID.
FORMAT_1_SYNSETS = {
    183: "wn:01663749-v",  # BAKE
    221: "wn:14842847-n",  # FIRE
    303: "wn:01189604-v",  # ABSTAIN FROM FOOD
    379: "wn:00800464-a",  # BLUNT
    605: "wn:12141385-n",  # GRAIN
    668: "wn:14696793-n",  # ROCK
    763: "wn:01895735-n",  # SKIN
    852: "wn:10471250-n",  # PRIEST
    889: "wn:13480848-n",  # FLAME
    917: "wn:02681518-n",  # ORNAMENT
    930: "wn:08226699-n",  # VILLAGE
    1086: "wn:02410855-v",  # WORK (ACTIVITY)
    1226: "wn:15201505-n",  # YEAR
    1258: "wn:05584265-n",  # FINGERNAIL
    1418: "wn:01311103-v",  # DIG
    1559: "wn:13250542-n",  # MONEY
    2102: "wn:00196364-v",  # BURN
    2334: "wn:00376106-v",  # MELT
}
_DOMAINS_PATH = "typology/domains.json"


def migrate_concept_references(
    workspace: Workspace, draft: Generation, review: ReviewTable
) -> ReviewTable:
    """Return `review`, and write the saved domains, with each moved concept still referenced.

    A concept that the user has assigned a synset does not move. Neither does one whose new synset
    the user has assigned to another concept: it gets an edit that keeps its old synset.
    """
    concepts = ConceptTable().frame.set_index("concepticon")
    overrides = [row for row in review.rows.values() if row.kind == "synset"]
    overridden_names = {row.name.upper().removeprefix("CONCEPTICON:") for row in overrides}
    assigned_synsets = {parse_wordnet_id(row.match) for row in overrides}
    rows, glosses, node_ids = dict(review.rows), {}, {}
    for concept, old_synset in FORMAT_1_SYNSETS.items():
        gloss, node_id = (str(concepts.at[concept, column]) for column in ("gloss", "synset"))
        if overridden_names & {gloss, str(concept)}:
            continue
        if node_id in assigned_synsets:
            edit = ReviewRow("synset", "", gloss, old_synset)
            rows[edit.key] = edit
        else:
            glosses[old_synset], node_ids[old_synset] = gloss, node_id
    for key, row in review.rows.items():
        if row.kind == "concept" and (synset := parse_wordnet_id(row.match)) in glosses:
            rows[key] = replace(row, match=glosses[synset])
    _migrate_domains(workspace, draft, node_ids)
    return replace(review, rows=rows)


def _migrate_domains(workspace: Workspace, draft: Generation, node_ids: Mapping[str, str]) -> None:
    try:
        domains = read_json(workspace.path / _DOMAINS_PATH)
    except FileError:
        # No domain is saved, or the file is damaged, which the commands that read it report.
        return
    migrated = {
        name: sorted({node_ids.get(synset, synset) for synset in synsets})
        for name, synsets in domains.items()
    }
    if migrated != domains:
        write_json(draft.replacements_path / _DOMAINS_PATH, migrated)
