"""Readers for the bundled reference tables. `data/CREDITS.md` lists their sources."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

DATA_DIRECTORY = Path(__file__).parent / "data"


def read_bundled_table(name: str) -> pa.Table:
    """Read `data/<name>.parquet`, a table generated from published packages."""
    with (DATA_DIRECTORY / f"{name}.parquet").open("rb") as file:
        return pq.ParquetFile(file).read()


def read_bundled_tsv(name: str) -> pd.DataFrame:
    """Read `data/<name>.tsv`, a table stored as text so that it can be reviewed and edited."""
    return pd.read_csv(DATA_DIRECTORY / f"{name}.tsv", sep="\t", encoding="utf-8")
