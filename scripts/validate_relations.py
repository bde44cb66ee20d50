"""Compare a project's patterns, partial colexifications and directions with published values.

Usage: validate_relations.py {wals,lexibank,datsemshift,shuffled} PROJECT DATA_DIRECTORY
"""

import json
import sys
import zlib
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa

from colexis import Project
from colexis.filters import DataFilter
from colexis.lexicon.edges.partial import match_senses, read_words
from colexis.stats.chance import compare_with_chance
from colexis.stats.chance_data import Matches, Words
from colexis.typology.chance_table import get_chance_table

#: The relation that is nearest to each class of Lexibank's features.
RELATIONS = {
    "Colexification": "full",
    "PartialColexification": "affix",
    "SharedSubstring": "overlap",
}


def compare_with_wals(project: Project, directory: Path) -> pd.DataFrame:
    """Cross-tabulate the patterns of hand, arm and finger in WALS 129A and 130A and `project`."""
    wals = pd.read_csv(directory / "wals/hand-arm-finger.csv")
    wals = wals.pivot_table("identical", "glottocode", "feature").dropna()
    names = {
        (0, 0): "HAND / ARM / FINGER",
        (1, 0): "HAND=ARM / FINGER",
        (0, 1): "HAND=FINGER / ARM",
        (1, 1): "HAND=ARM=FINGER",
    }
    expected = pd.Series(
        [names.get(tuple(row)) for row in wals.to_numpy()], wals.index, name="WALS"
    )
    actual = project.patterns("HAND", "ARM", "FINGER").set_index("language")["pattern"]
    rows = pd.concat([expected, actual], axis=1).dropna()
    return pd.crosstab(rows["pattern"], rows["WALS"], margins=True)


def compare_with_lexibank(project: Project, directory: Path) -> pd.DataFrame:
    """Count the varieties of Lexibank 2 by their published value and their state in `project`."""
    with ZipFile(directory / "oracles/lexibank-features.zip") as archive:
        features, values = (
            pd.read_csv(archive.open(f"lexibank-features/cldf/lexicon-{name}.csv"), dtype=str)
            for name in ("features", "values")
        )
    tables = []
    for feature in features.dropna(subset="Feature_Spec").itertuples():
        function = json.loads(feature.Feature_Spec)["function"]
        relation = RELATIONS[function["class"].rpartition(".")[2]]
        a, b = ("|".join(glosses) for glosses in function["args"])
        states = project.states(a, b, "variety", relation=relation, reconstructed=True)
        states = states[states["state"].isin(["colexifies", "distinguishes"])]
        published = values[values["Parameter_ID"] == feature.ID].set_index("Language_ID")["Value"]
        is_published = states["variety"].str.removeprefix("lexibank-analysed-").map(published)
        states["published"] = is_published.map({"True": True, "False": False})
        tables.append(states.dropna(subset="published").assign(id=feature.ID, relation=relation))
    rows = pd.concat(tables)
    outcomes = np.array(["neither", "colexis", "Lexibank", "both"])
    rows["outcome"] = outcomes[(rows["state"] == "colexifies") + 2 * rows["published"].astype(int)]
    return rows


def compare_with_datsemshift(project: Project, directory: Path) -> pd.DataFrame:
    """Return the share of pairs whose direction is that of most of DatSemShift's realizations."""
    path = directory / "norare/Zalizniak-2024-DatSemShift.tsv"
    concepts = pd.read_csv(path, sep="\t", encoding="utf-8-sig", dtype=str)
    ids = concepts.set_index("ID")["CONCEPTICON_ID"].astype("Int64")
    shifts = pd.DataFrame(
        [
            (ids[row.ID], ids.get(shift["ID"]), shift["Derivation"], shift["Polysemy"])
            for row in concepts.dropna(subset="TARGET_CONCEPTS").itertuples()
            for shift in json.loads(row.TARGET_CONCEPTS)
        ],
        columns=["source", "target", "derivation", "all"],
    )
    shifts["all"] += shifts["derivation"]
    shifts = shifts.dropna().groupby(["source", "target"]).sum()
    ends = ["source_concepticon", "target_concepticon"]
    rows = project.direction().dropna(subset=ends).query("families_forward > families_backward")
    forward, backward = (
        shifts.reindex(pd.MultiIndex.from_frame(rows[columns]), fill_value=0).set_axis(rows.index)
        for columns in (ends, ends[::-1])
    )
    pairs = zip(rows["source"], rows["target"], strict=True)
    is_held_out = np.array([zlib.crc32("".join(sorted(pair)).encode()) % 2 for pair in pairs], bool)
    results = [
        (kind, half, selection, (margins > 0).sum(), (margins != 0).sum())
        for kind in shifts
        for half, in_half in (("held out", is_held_out), ("all", True))
        for selection, mask in (("all", rows["p_value"] <= 1), ("p < .05", rows["p_value"] < 0.05))
        for margins in [(forward[kind] - backward[kind])[mask & in_half]]
    ]
    table = pd.DataFrame(results, columns=["realizations", "half", "rows", "agreeing", "pairs"])
    return table.assign(share=table["agreeing"] / table["pairs"])


def count_shuffled_affixes(project: Project, _: Path) -> pd.DataFrame:
    """Count significant affix pairs after permuting concepts within each variety and length."""
    sample = project.select_sample(DataFilter(relation="affix"))
    concept_ids, rng = pd.Index(sorted(sample.concept_ids)), np.random.default_rng(0)
    hierarchy, words, matches = sample.hierarchy, [], []
    variety_ids = pd.Index(hierarchy.varieties["id"])
    for senses in read_words(sample.lexicon, concept_ids):
        rows = senses.to_pandas().drop_duplicates(["language", "synset", "key"])
        rows = rows[rows["language"].isin(variety_ids)]
        rows = rows.sort_values(["variety", "length"])
        order = np.lexsort((rng.random(len(rows)), rows["length"], rows["variety"]))
        rows["synset"] = rows["synset"].to_numpy()[order]
        words.append(rows)
        table = pa.table(rows[senses.column_names].reset_index(drop=True)).cast(senses.schema)
        matches += [batch.to_pandas() for batch in match_senses([table], "affix", None)]
    words, matches = pd.concat(words), pd.concat(matches)
    result, _model = compare_with_chance(
        Words(
            concept_ids.get_indexer(words["synset"]),
            variety_ids.get_indexer(words["language"]),
            words["length"].to_numpy(),
        ),
        Matches(
            *(concept_ids.get_indexer(matches[end]) for end in ("source", "target")),
            variety_ids.get_indexer(matches["language"]),
            *matches[["source_length", "target_length"]].to_numpy().T,
            np.full(len(matches), 2),
        ),
        hierarchy.family_of_variety,
        hierarchy.dataset_of_lect[hierarchy.lect_of_variety],
        is_directed=True,
    )
    real = get_chance_table(sample).to_frame()
    tests = {"real": (real["families"], real["q_chance"])}
    tests["shuffled"] = result.families, result.q_values
    counts = {name: [(n >= 3).sum(), (q < 0.05).sum()] for name, (n, q) in tests.items()}
    return pd.DataFrame(counts, index=["three families or more", "q < .05"])


def main(oracle: str, project_path: str, directory: str) -> None:
    compare = {
        "wals": compare_with_wals,
        "lexibank": compare_with_lexibank,
        "datsemshift": compare_with_datsemshift,
        "shuffled": count_shuffled_affixes,
    }[oracle]
    rows = compare(Project(project_path), Path(directory))
    if oracle == "lexibank":
        pairs = zip(rows["forms_a"], rows["forms_b"], strict=True)
        rows["identical_forms"] = [not set(a).isdisjoint(b) for a, b in pairs]
        rows = pd.crosstab([rows["relation"], rows["identical_forms"]], rows["outcome"])
    print(rows.to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
