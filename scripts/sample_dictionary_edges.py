"""Print a seeded sample of the edges of some dictionaries, with the two glosses behind each.

python scripts/sample_dictionary_edges.py --size 100 --seed 18 PATH...
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from colexis.ingest import read_datasets
from colexis.ingest.linking.corrections import ACCEPTED_STATUSES

_COLUMNS = ["homonym", "pos", "gloss", "label"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch_directory:
        datasets = read_datasets(arguments.paths, Path(scratch_directory)).datasets
        links = pd.concat(pd.read_parquet(dataset.tables["links"]) for dataset in datasets)
    links = links[links["status"].isin(ACCEPTED_STATUSES)]
    edges = links.merge(links, on=["language", "form"]).query("concept_x < concept_y")
    key = ["language", "concept_x", "concept_y"]
    edges = edges.drop_duplicates(key).sort_values(key)
    print(f"{len(edges):,} edges", file=sys.stderr)
    columns = ["language", "form", *(f"{column}_{side}" for side in "xy" for column in _COLUMNS)]
    sample = edges.sample(arguments.size, random_state=arguments.seed)
    sample[columns].to_csv(sys.stdout, sep="\t", index=False)


if __name__ == "__main__":
    main()
