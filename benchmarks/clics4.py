"""Compare colexis's edges with the published CLICS⁴ table.

python benchmarks/clics4.py DATA [DATASET…] [--differences]

An attestation is a pair of Concepticon concepts that one variety colexifies.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from colexis import Project

KEY_COLUMNS = ["variety", "a", "b"]


def read_table(path: Path, sep: str = ",") -> pd.DataFrame:
    return pd.read_csv(path, sep=sep, dtype=str, keep_default_na=False, encoding="utf-8")


def canonicalize_pairs(rows: pd.DataFrame) -> pd.DataFrame:
    swap = rows["a"] > rows["b"]
    rows = rows.assign(a=rows["a"].mask(swap, rows["b"]), b=rows["b"].mask(swap, rows["a"]))
    return rows[KEY_COLUMNS].drop_duplicates()


def match_varieties(project: Project, clics: Path) -> pd.DataFrame:
    """Join the varieties on dataset and name, since CLICS⁴ assigns new IDs."""
    colexis_rows = project.lexicon.sql(
        "SELECT id AS variety, name, datasets[1] AS dataset FROM varieties"
    )
    clics_rows = read_table(clics / "languages.csv")
    clics_rows = clics_rows.assign(
        name=clics_rows["Name"].str.strip(), dataset=clics_rows["Contribution_ID"]
    )
    key = ["dataset", "name"]
    return pd.merge(
        *(side.drop_duplicates(key, keep=False) for side in (colexis_rows, clics_rows)), on=key
    )


def compare_attestations(project: Project, clics: Path) -> pd.DataFrame:
    """Return the attestations of either side, with `side`: both, colexis or clics.

    `covered` says whether both concepts occur anywhere in CLICS⁴, which leaves out rare ones.
    """
    varieties = match_varieties(project, clics)
    colexis_rows = project.lexicon.sql(
        """SELECT language AS variety, a.gloss AS a, b.gloss AS b FROM edges
        JOIN concepts a ON a.synset = source JOIN concepts b ON b.synset = target
        WHERE language IN (SELECT variety FROM compared)""",
        concepts=project.lexicon.concepts.frame,
        compared=varieties,
    )
    table = read_table(clics / "colexifications.csv.zip")
    clics_rows = pd.DataFrame(
        {
            "a": table["Source_Concept"],
            "b": table["Target_Concept"],
            "ID": table["Varieties"].str.split(),
        }
    ).explode("ID")
    clics_rows = clics_rows.assign(ID=clics_rows["ID"].str.removeprefix("clics4-")).merge(
        varieties, on="ID"
    )
    rows = pd.merge(
        canonicalize_pairs(colexis_rows),
        canonicalize_pairs(clics_rows),
        how="outer",
        indicator="side",
    )
    rows["side"] = rows["side"].map({"both": "both", "left_only": "colexis", "right_only": "clics"})

    covered = {*table["Source_Concept"], *table["Target_Concept"]}
    rows["covered"] = rows["a"].isin(covered) & rows["b"].isin(covered)

    changes = read_table(clics / "concept-modifications.tsv", "\t")
    modified = {*changes["Source"], *changes["Targets"].str.split(" // ").explode()}
    return rows[~rows["a"].isin(modified) & ~rows["b"].isin(modified)]


def compute_agreement(rows: pd.DataFrame) -> dict[str, float]:
    both, only_colexis, only_clics = (
        (rows["side"] == side).sum() for side in ("both", "colexis", "clics")
    )
    return {
        "varieties": rows["variety"].nunique(),
        "both": both,
        "only_colexis": only_colexis,
        "only_clics": only_clics,
        "precision": round(both / (both + only_colexis), 4),
        "recall": round(both / (both + only_clics), 4),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory that contains lexibank/ and clics4/")
    parser.add_argument("datasets", nargs="*", help="by default, all that are as new as CLICS⁴'s")
    parser.add_argument("--differences", action="store_true", help="list them instead")
    arguments = parser.parse_args()
    lexibank = arguments.data / "lexibank"
    index = read_table(lexibank / "index.tsv", "\t")
    names = arguments.datasets or index["dataset"][index["older_than_clics4"] == "no"]
    with TemporaryDirectory() as directory:
        project = Project(directory)
        project.ingest([lexibank / f"{name}.zip" for name in names])
        rows = compare_attestations(project, arguments.data / "clics4")
    covered = rows[rows["covered"]]
    if arguments.differences:
        result = covered.loc[covered["side"] != "both", [*KEY_COLUMNS, "side"]]
    else:
        scopes = {"in CLICS4": covered, "all": rows}
        result = pd.DataFrame(
            {"concepts": name, **compute_agreement(scope_rows)}
            for name, scope_rows in scopes.items()
        )
    print(result.to_csv(index=False), end="")


if __name__ == "__main__":
    main()
