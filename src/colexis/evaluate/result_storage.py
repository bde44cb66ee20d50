"""A model's latest evaluation results, stored in its directory so that retraining drops them."""

from contextlib import suppress

import pandas as pd

from colexis.embed.models.base import Model
from colexis.workspace import replace_atomically

_KEY_COLUMNS = ["dataset", "language", "split"]


def load_results(model: Model, name: str) -> pd.DataFrame:
    """Return the table `name` of `model`, or an empty table if it is missing or unreadable."""
    try:
        return model.artifact.read_table(name).to_pandas()
    except OSError, ValueError:
        return pd.DataFrame(columns=_KEY_COLUMNS)


def save_results(model: Model, name: str, rows: pd.DataFrame) -> None:
    """Upsert `rows` into the table `name` of `model`, keyed by dataset, language and split."""
    previous = load_results(model, name)
    is_replaced = pd.MultiIndex.from_frame(previous[_KEY_COLUMNS]).isin(
        pd.MultiIndex.from_frame(rows[_KEY_COLUMNS])
    )
    if not is_replaced.all():
        rows = pd.concat([previous[~is_replaced], rows], ignore_index=True)
    # A read-only project can still be evaluated.
    with (
        suppress(OSError),
        replace_atomically(model.artifact.directory / f"{name}.parquet") as temporary,
    ):
        temporary.write_bytes(rows.to_parquet(index=False))
