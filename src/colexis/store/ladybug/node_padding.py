"""Distribute synsets over Ladybug's node groups, so that a load is linear and uses every core.

Ladybug loads the edges of a node group on one thread, in quadratic time if they have list
properties, and all of WordNet fits in one group. So the synsets are partitioned by degree, each
partition is padded to a full group, and the padding nodes are deleted before the edges are loaded.
"""

import numpy as np
import pyarrow as pa

#: A compile-time constant of Ladybug. A wrong value affects only the load time.
NODE_GROUP_SIZE = 1 << 17
#: The total degree of a partition, increased if needed to stay within _MAX_PARTITIONS.
PARTITION_DEGREE = 1_500_000
_MAX_PARTITIONS = 32
#: Only padding nodes have an ID without a prefix such as `wn:`.
DELETE_PADDING = "MATCH (s:Synset) WHERE NOT s.id CONTAINS ':' DELETE s"


def pad_synsets(synsets: pa.Table) -> pa.Table:
    """Return `synsets`, which must be sorted by ID, with padding rows between partitions."""
    degrees = synsets["edges"].to_numpy()
    partitions = np.cumsum(degrees) // max(PARTITION_DEGREE, degrees.sum() // _MAX_PARTITIONS)
    tables: list[pa.Table] = []
    start = 0
    for stop in (np.flatnonzero(np.diff(partitions)) + 1).tolist():
        padding = np.arange((start - stop) % NODE_GROUP_SIZE) + len(tables) * NODE_GROUP_SIZE
        tables += [synsets[start:stop], pa.table({"id": pa.array(padding).cast(pa.string())})]
        start = stop
    return pa.concat_tables([synsets[:0], *tables, synsets[start:]], promote_options="permissive")
