"""The synsets of WordNet 3.0."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from colexis.catalog import bundled_tables


def load_wordnet_synsets(ids: pa.ChunkedArray | None = None) -> pd.DataFrame:
    """Return the id, pos, lemmas, first lemma and interlingual index (ili) of every synset.

    `qualifier` distinguishes the synsets with the same first `lemma`, and one of them has
    `is_main_sense`. If `ids` is given, only those synsets are returned.
    """
    table = _build_synset_table()
    return (table if ids is None else table.filter(pc.is_in(table["id"], ids))).to_pandas()


@cache
def _build_synset_table() -> pa.Table:
    stored = bundled_tables.read_bundled_table("wordnet")
    offsets = pc.utf8_lpad(stored["offset"].cast(pa.string()), 8, "0")
    # The interlingual index numbers these synsets consecutively, in their stored order.
    ili_numbers = pa.array(np.arange(1, len(stored) + 1)).cast(pa.string())
    ids = pc.binary_join_element_wise("wn:", offsets, "-", stored["pos"], "")
    first_lemmas = pc.list_element(pc.split_pattern(stored["lemmas"], ", ", max_splits=1), 0)
    return pa.table(
        {
            "id": ids,
            "lemma": first_lemmas,
            "qualifier": stored["qualifier"],
            "is_main_sense": stored["is_main_sense"],
            "pos": stored["pos"],
            "lemmas": stored["lemmas"],
            "ili": pc.binary_join_element_wise("i", ili_numbers, ""),
        }
    )
