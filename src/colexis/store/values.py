"""The engine-independent representation of query results.

A node is a dict of its properties and `"node"`, its label. A relationship is a dict of its
properties, `"relationship"` (its type), and the ids of its `"source"` and `"target"`. A path is
`{"nodes": [...], "relationships": [...]}`. Properties that are null are omitted.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

#: The additional label of every Neo4j node that colexis manages. Results omit it.
MANAGED_LABEL = "Colexis"
SCALAR_TYPES = frozenset({str, int, float, bool, type(None)})

type Element = dict[str, Any]


def build_node(label: str, properties: Element) -> Element:
    return {"node": label} | _drop_nulls(properties)


def build_relationship(edge_type: str, source: str, target: str, properties: Element) -> Element:
    return {"relationship": edge_type, "source": source, "target": target} | _drop_nulls(properties)


def build_path(nodes: Iterable[Element], relationships: Iterable[Element]) -> Element:
    return {"nodes": list(nodes), "relationships": list(relationships)}


def _drop_nulls(properties: Element) -> Element:
    return {name: value for name, value in sorted(properties.items()) if value is not None}


def build_dataframe(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> pd.DataFrame:
    return join_columns(columns, ([row[index] for row in rows] for index in range(len(columns))))


def join_columns(columns: Sequence[str], value_lists: Iterable[list[Any]]) -> pd.DataFrame:
    """Return a DataFrame of `value_lists`, using Int64 for integer columns that contain nulls."""
    import pandas as pd

    series = {}
    for index, values in enumerate(value_lists):
        is_nullable_integer = set(map(type, values)) == {int, type(None)}
        series[index] = pd.Series(values, dtype="Int64" if is_nullable_integer else None)
    return pd.DataFrame(series).set_axis(list(columns), axis="columns")


def extract_graph_elements(rows: pd.DataFrame) -> tuple[list[Element], list[Element]]:
    """Return the distinct nodes and the distinct relationships at any depth in `rows`."""
    nodes: dict[str, Element] = {}
    relationships: dict[str, Element] = {}

    def collect_elements(value: Any) -> None:
        if isinstance(value, list):
            for item in value:
                collect_elements(item)
        elif isinstance(value, dict):
            if value.keys() >= {"node", "id"}:
                nodes[repr(value)] = value
            elif value.keys() >= {"relationship", "source", "target"}:
                relationships[repr(value)] = value
            else:
                collect_elements(list(value.values()))

    collect_elements(rows.to_numpy().tolist())
    return list(nodes.values()), list(relationships.values())
