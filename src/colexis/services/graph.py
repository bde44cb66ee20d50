"""The choice of graph store, and the queries on it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd

from colexis.errors import ColexisError, InputError
from colexis.lexicon import Lexicon
from colexis.progress import log
from colexis.services.context import ProjectContext
from colexis.store import limits, named_queries

STORE_NAMES = ("embedded", "neo4j")


def switch_store(context: ProjectContext, name: str | None, replace: bool = False) -> pd.DataFrame:
    _validate_store_name(name)
    if replace and name != "neo4j":
        raise InputError("`replace=True` applies only to the store neo4j.")
    workspace = context.workspace
    workspace.get_current_generation()
    if name:
        context.close_stores()
        with workspace.lock("store"):
            if name == "neo4j":
                from colexis.store.neo4j.load import load_graph

                load_graph(context.stores.open_neo4j(), replace)
            workspace.set_setting("store", name)
    return context.stores.describe_store(workspace.get_setting("store"))


@contextmanager
def sync_store_after(context: ProjectContext, name: str | None) -> Iterator[None]:
    """After the build in the block, switch to the store `name`, or update Neo4j's copy."""
    _validate_store_name(name)
    if name == "neo4j":
        from colexis.store.neo4j.connection import Neo4jConnection

        # A wrong address or password is reported before the build, not after it.
        Neo4jConnection().read("RETURN 1")
    yield
    if name:
        switch_store(context, name)
    elif context.workspace.get_setting("store") == "neo4j":
        try:
            switch_store(context, "neo4j")
        except ColexisError as error:
            log.warning("The project is built, but Neo4j's copy is out of date. %s", error)


def count_edges(lexicon: Lexicon) -> pd.DataFrame:
    return lexicon.sql(
        """SELECT id AS language, name, iso, count(edges.source) AS edges, family, macroarea
        FROM varieties LEFT JOIN edges ON language = id GROUP BY ALL ORDER BY edges DESC, 1"""
    )


def run_query(
    context: ProjectContext,
    name: str | None,
    cypher: str | None,
    parameters: Mapping[str, Any],
    timeout: float | None,
    max_rows: int,
) -> pd.DataFrame:
    if name is not None and cypher is not None:
        raise InputError("Pass the name of a query or `cypher=`, not both.")
    if timeout is None:
        timeout = limits.NAMED_QUERY_TIMEOUT if cypher is None else limits.CONSOLE_TIMEOUT
    if cypher is not None:
        return context.read_graph(lambda graph: graph.cypher(cypher, parameters, timeout, max_rows))
    if name is not None:
        return context.read_graph(lambda graph: graph.query(name, parameters, timeout))
    return named_queries.list_queries("embedded")


def _validate_store_name(name: str | None) -> None:
    if name not in (None, *STORE_NAMES):
        raise InputError(f"There is no store {name!r}. Choose {' or '.join(STORE_NAMES)}.")
