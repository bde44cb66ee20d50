"""Export of the network as GraphML or GEXF, with one edge per pair. Only affixes are directed."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import pyarrow as pa

from colexis.export import queries
from colexis.export.files import get_file_format
from colexis.lexicon import Lexicon
from colexis.table_format import replace_control_characters
from colexis.typology.relations import get_relation
from colexis.workspace import replace_atomically

# Both formats have the types string, long and double.
_NODE_TYPES = {
    "pos": "string",
    "gloss": "string",
    "concepticon": "long",
    "semantic_field": "string",
    "varieties": "long",
}
_EDGE_TYPES = {"families": "long", "languages": "long", "varieties": "long"}
_XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def write_graph(lexicon: Lexicon, members: pa.Table, path: Path, min_families: int) -> int:
    """Write the pairs that `min_families` families of `members` colexify. Return their count."""
    generators = {"graphml": _generate_graphml, "gexf": _generate_gexf}
    generate_lines = generators[get_file_format(path, generators)]
    pairs_query = queries.build_pair_counts_query(min_families)
    pairs = lexicon.query_arrow(f"{pairs_query} ORDER BY source, target", members=members)
    nodes = lexicon.query_arrow(
        f"""SELECT * FROM ({queries.NODES_QUERY})
        WHERE id IN (SELECT source FROM pairs UNION SELECT target FROM pairs) ORDER BY id""",
        pairs=pairs,
    ).to_pylist()
    with replace_atomically(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        edge_type = "directed" if get_relation(lexicon) == "affix" else "undirected"
        file.writelines(generate_lines(nodes, _iterate_edges(nodes, pairs), edge_type))
    return len(pairs)


def _escape_xml(value: object) -> str:
    return escape(replace_control_characters(str(value)))


def _iterate_edges(nodes: list[dict[str, Any]], pairs: pa.Table) -> Iterator[tuple[Any, ...]]:
    """Yield the escaped source and target, weight and `_EDGE_TYPES` values of each of `pairs`."""
    ids = {node["id"]: _escape_xml(node["id"]) for node in nodes}
    for batch in pairs.select(["source", "target", "weight", *_EDGE_TYPES]).to_batches(100_000):
        sources, targets, *values = batch.to_pydict().values()
        yield from zip(map(ids.get, sources), map(ids.get, targets), *values, strict=True)


def _format_attributes(node: dict[str, Any], template: str) -> str:
    names = [name for name in _NODE_TYPES if node[name] is not None]
    return "".join(template.format(name, _escape_xml(node[name])) for name in names)


def _generate_graphml(
    nodes: list[dict[str, Any]], edges: Iterator[tuple[Any, ...]], edge_type: str
) -> Iterator[str]:
    yield f'{_XML_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys = {"node": {"label": "string"} | _NODE_TYPES, "edge": {"weight": "double"} | _EDGE_TYPES}
    for element, types in keys.items():
        for name, kind in types.items():
            key_id = f"{element[0]}_{name}"
            yield f'<key id="{key_id}" for="{element}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="{edge_type}">\n'
    value_template = '<data key="n_{}">{}</data>'
    for node in nodes:
        data = value_template.format("label", _escape_xml(node["label"])) + _format_attributes(
            node, value_template
        )
        yield f'<node id="{_escape_xml(node["id"])}">{data}</node>\n'
    data = "".join(f'<data key="e_{name}">%s</data>' for name in keys["edge"])
    template = f'<edge source="%s" target="%s">{data}</edge>\n'
    yield from (template % edge for edge in edges)
    yield "</graph>\n</graphml>\n"


def _generate_gexf(
    nodes: list[dict[str, Any]], edges: Iterator[tuple[Any, ...]], edge_type: str
) -> Iterator[str]:
    yield f'{_XML_DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield f'<graph defaultedgetype="{edge_type}" mode="static">\n'
    for element, types in {"node": _NODE_TYPES, "edge": _EDGE_TYPES}.items():
        yield f'<attributes class="{element}">\n'
        for name, kind in types.items():
            yield f'<attribute id="{name}" title="{name}" type="{kind}"/>\n'
        yield "</attributes>\n"
    yield "<nodes>\n"
    value_template = '<attvalue for="{}" value="{}"/>'
    for node in nodes:
        yield f'<node id="{_escape_xml(node["id"])}" label="{_escape_xml(node["label"])}">'
        yield f"<attvalues>{_format_attributes(node, value_template)}</attvalues></node>\n"
    yield "</nodes>\n<edges>\n"
    data = "".join(value_template.format(name, "%s") for name in _EDGE_TYPES)
    template = (
        f'<edge id="%s" source="%s" target="%s" weight="%s"><attvalues>{data}</attvalues></edge>\n'
    )
    yield from (template % (index, *edge) for index, edge in enumerate(edges))
    yield "</edges>\n</graph>\n</gexf>\n"
