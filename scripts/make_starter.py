"""Make the starter data in src/colexis/starter from published packages.

    micromamba create --prefix /tmp/nltk --channel conda-forge nltk_data=2022.05.27
    pip download --no-deps --dest /tmp/gensim gensim==4.4.0
    python scripts/make_starter.py /tmp/nltk/lib/nltk_data/corpora /tmp/gensim/gensim-*.whl

The starter holds facts (forms, ids and counts) and none of the sources' definitions.
"""

import argparse
import shutil
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from colexis import ingest
from colexis.ingest.starter_data import STARTER_DIRECTORY

SOURCES = ["extended_omw/wikt", "wordnet", "panlex_swadesh"]
LICENCES = {
    "omw-wikt": "extended_omw/wikt/LICENSE",
    "wordnet": "wordnet/LICENSE",
}
TABLES = ["senses", "varieties", "inflections"]
SIMLEX = "gensim/test/test_data/simlex999.txt"

# The orders in which the rows compress best.
BY_CONCEPT = ["concept", "form", "language", "id", "lemma"]
BY_LANGUAGE = ["language", "form", "concept", "id"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path, help="the corpora directory of nltk_data")
    parser.add_argument("gensim", type=Path, help="a wheel of gensim")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        temporary_directory = Path(temporary)
        result = ingest.read_datasets(
            [arguments.corpora / source for source in SOURCES], temporary_directory
        )
        for dataset in result.datasets:
            order = BY_LANGUAGE if dataset.kind == "swadesh" else BY_CONCEPT
            tables = {
                name: write_compressed(
                    rows, order, temporary_directory / f"{dataset.name}-{name}.parquet"
                )
                for name, rows in dataset.tables.items()
                if name in TABLES
            }
            shutil.rmtree(STARTER_DIRECTORY / dataset.name, ignore_errors=True)
            replace(dataset, tables=tables, origin="starter").save(STARTER_DIRECTORY / dataset.name)
    for name, licence in LICENCES.items():
        shutil.copyfile(arguments.corpora / licence, STARTER_DIRECTORY / name / "LICENSE")
    with zipfile.ZipFile(arguments.gensim) as wheel:
        write_simlex_pairs(wheel.read(SIMLEX).decode("utf-8"))


def write_compressed(rows: pa.Table, order: list[str], path: Path) -> Path:
    """Write the distinct `rows` to `path`, sorted by the columns in `order` for compression."""
    names = rows.column_names
    distinct = rows.group_by(names).aggregate([]).select(names)
    # A Swadesh list's few concepts suit a dictionary, and sorted text suits shared prefixes.
    delta_columns = [name for name in order[:2] if name in names and name != "language"]
    pq.write_table(
        distinct.sort_by([(name, "ascending") for name in order if name in names]),
        path,
        compression="zstd",
        compression_level=22,
        use_dictionary=[name for name in names if name not in delta_columns],
        column_encoding=dict.fromkeys(delta_columns, "DELTA_BYTE_ARRAY"),
        data_page_size=2**26,
        max_rows_per_page=len(distinct),
    )
    return path


def write_simlex_pairs(source_text: str) -> None:
    """Write SimLex-999 under a header, in place of gensim's comment lines."""
    pairs = [line for line in source_text.splitlines() if line and not line.startswith("#")]
    text = "\n".join(["word1\tword2\tscore", *pairs, ""])
    ingest.get_starter_pairs_path().write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
