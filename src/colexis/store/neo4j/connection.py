"""Connect to a Neo4j server, translate its errors and convert its results."""

import logging
import os
import re
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, contextmanager
from typing import Any

import neo4j
from neo4j import exceptions
from neo4j.graph import Node, Path, Relationship

from colexis.errors import ColexisError, InputError
from colexis.store import console_guard, limits, values

CONNECT_TIMEOUT_SECONDS = 4.0
#: How long a connected server may stay silent, beyond the timeout of its query.
RESPONSE_TIMEOUT_SECONDS = 15.0
#: Excludes http://, which newer drivers support as a preview that needs extra packages.
_URI_PATTERN = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://[^@/?#\s]+/?")

# Without a handler, the driver's log record of an error is printed in addition to our message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Neo4jConnection:
    """A thread-safe connection, configured by NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD."""

    def __init__(self) -> None:
        uri, password = os.environ.get("NEO4J_URI", "").strip(), os.environ.get("NEO4J_PASSWORD")
        if not uri:
            raise InputError(
                "NEO4J_URI is not set. Set it (such as bolt://localhost:7687), with "
                "NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        # The message omits the URI, which may contain a password.
        uri_error = InputError(
            "NEO4J_URI must look like bolt://host:7687 or neo4j+s://host, with no user name or "
            "password in it."
        )
        if not _URI_PATTERN.fullmatch(uri):
            raise uri_error
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(os.environ.get("NEO4J_USERNAME") or "neo4j", password or ""),
                connection_timeout=CONNECT_TIMEOUT_SECONDS,
                # Also applies to a port that accepts the connection but never responds.
                connection_acquisition_timeout=CONNECT_TIMEOUT_SECONDS,
                # A restarted server, or Aura after a pause, has dropped the pooled connections.
                liveness_check_timeout=5,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except exceptions.ConfigurationError, ValueError:
            raise uri_error from None
        self.uri = uri
        weakref.finalize(self, self._driver.close)

    @contextmanager
    def open_session(self, write: bool = False) -> Iterator[neo4j.Session]:
        """Yield a session, translating driver errors to one-line ColexisErrors."""
        try:
            with self._driver.session(
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                # On a cluster, this makes a read wait for what was just written.
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session:
                yield session
        except exceptions.Neo4jError as error:
            if "CredentialsExpired" in str(error.code):
                raise ColexisError(f"Neo4j at {self.uri} requires a password change.") from None
            if ".Security." in str(error.code) and "Forbidden" not in str(error.code):
                raise ColexisError(
                    f"Neo4j at {self.uri} rejected the user name or password. Check "
                    "NEO4J_USERNAME and NEO4J_PASSWORD."
                ) from None
            cause = str(error.message).partition("\n")[0]
            if "logical size limit" in cause:
                raise ColexisError(
                    f"Neo4j at {self.uri} is too small for this graph. {cause} Aura's free tier "
                    "holds 400,000 relationships: load a project of fewer datasets, or use a "
                    "larger server. The embedded graph is complete, and answers meanwhile."
                ) from error
            raise ColexisError(f"Neo4j at {self.uri} failed: {cause}") from error
        except exceptions.ConfigurationError as error:
            raise ColexisError(f"Neo4j at {self.uri} is too old. Use 5.7 or later.") from error
        except exceptions.DriverError as error:
            raise ColexisError(
                f"Neo4j at {self.uri} does not respond. Start it, or check NEO4J_URI: it "
                "must name the Bolt port, and needs +s in its scheme for TLS."
            ) from error

    def call_with_deadline[T](self, read: Callable[[], T], timeout: float = 0) -> T:
        """Return the result of `read`, or raise if the server hangs for longer than `timeout`.

        The driver has no client-side limit on a response, so `read` runs in a thread that is
        abandoned at the deadline.
        """
        result: Future[T] = Future()

        def run_read() -> None:
            try:
                result.set_result(read())
            except BaseException as error:
                result.set_exception(error)

        threading.Thread(target=run_read, daemon=True).start()
        try:
            return result.result(timeout + RESPONSE_TIMEOUT_SECONDS)
        except TimeoutError:
            message = f"Neo4j at {self.uri} does not respond: it hangs. Restart it."
            raise ColexisError(message) from None

    def read_quickly(self, text: str, **parameters: Any) -> list[neo4j.Record]:
        """Run `text`, a query that takes well under `RESPONSE_TIMEOUT_SECONDS`."""
        return self.call_with_deadline(lambda: self.read(text, **parameters))

    def read(self, text: str, **parameters: Any) -> list[neo4j.Record]:
        with self.open_session() as session:
            return list(session.run(text, parameters))

    def write(self, text: str, **parameters: Any) -> list[neo4j.Record]:
        with self.open_session(write=True) as session:
            return list(session.run(text, parameters))


class _ValueConverter:
    """Converts driver values to the representation that `values` defines."""

    def __init__(self, connection: Neo4jConnection) -> None:
        self._connection = connection
        self._node_ids: dict[str, str] = {}

    def __call__(self, value: Any) -> Any:
        if type(value) in values.SCALAR_TYPES:
            return value
        match value:
            case Node():
                labels = sorted(value.labels - {values.MANAGED_LABEL})
                return values.build_node(":".join(labels), dict(value))
            case Relationship():
                source, target = (self._get_id(node) for node in value.nodes if node is not None)
                return values.build_relationship(value.type, source, target, dict(value))
            case Path():
                return values.build_path(map(self, value.nodes), map(self, value.relationships))
            case dict():
                return {key: self(item) for key, item in value.items()}
            case list():
                return [self(item) for item in value]
        return str(value)

    def _get_id(self, endpoint: Node) -> str:
        """Return the ID of `endpoint`, which has properties only if the query returned it too."""
        if "id" in endpoint:
            return str(endpoint["id"])
        if not self._node_ids:
            query = "MATCH (n:Synset|Language) RETURN collect([elementId(n), n.id])"
            [[ids]] = self._connection.read(query)
            self._node_ids.update(ids)
        return self._node_ids.get(endpoint.element_id, endpoint.element_id)


def convert_rows(connection: Neo4jConnection, result: neo4j.Result) -> Iterator[list[Any]]:
    return map(_ValueConverter(connection), map(list, result))


@contextmanager
def translate_limit_errors(timeout: float) -> Iterator[None]:
    """Translate the server's timeout and out-of-memory errors to those of `limits`."""
    try:
        yield
    except exceptions.Neo4jError as error:
        if "TimedOut" in str(error.code):
            raise limits.create_timeout_error(timeout) from error
        if "Memory" in str(error.code):
            raise limits.create_memory_error() from error
        raise


@contextmanager
def run_read_only_query(
    text: str, parameters: Mapping[str, Any], timeout: float
) -> Iterator[tuple[list[str], Iterator[list[Any]]]]:
    """Yield the columns and rows of `text`, rejecting it unless its query plan is read-only."""
    connection = Neo4jConnection()
    # The transaction is never committed, so a write that passed all checks would be rolled back.
    with (
        connection.open_session() as session,
        closing(session.begin_transaction(timeout=timeout)) as transaction,
    ):
        try:
            with translate_limit_errors(timeout):
                summary = transaction.run(f"EXPLAIN {text}", dict(parameters)).consume()
                if summary.query_type != "r" or _contains_load_csv(summary.plan or {}):
                    console_guard.reject_query()
                result = transaction.run(text, dict(parameters))
                yield list(result.keys()), convert_rows(connection, result)
        except exceptions.Neo4jError as error:
            raise InputError(str(error.message).replace("EXPLAIN ", " " * 8, 1)) from error
        except OverflowError as error:
            raise InputError(f"A parameter is too large for Neo4j: {error}") from error


def _contains_load_csv(plan: Mapping[str, Any]) -> bool:
    children = plan.get("children", ())
    return "LoadCSV" in plan.get("operatorType", "") or any(map(_contains_load_csv, children))
