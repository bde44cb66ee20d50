"""Load the named queries from `colexis/cypher`, and parse their parameters."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial
from importlib.resources import files
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from colexis.errors import InputError
from colexis.lexicon import Lexicon
from colexis.progress import log

_CYPHER_DIRECTORY = files("colexis") / "cypher"
_PARAMETER_PATTERN = re.compile(r"^// \$(\w+) \((\w+), default (.+?)\): (.+)$", re.MULTILINE)
_MAX_INTEGER = 10**9

type _Parser = Callable[[Any, Lexicon], object]


@dataclass(frozen=True)
class Parameter:
    """A parameter declared in a file header as `// $name (kind, default value): description`."""

    name: str
    kind: str
    default: str
    description: str


@dataclass(frozen=True)
class NamedQuery:
    """A question, and the Cypher that answers it on one store."""

    name: str
    question: str
    parameters: tuple[Parameter, ...]
    text: str

    def bind_parameters(self, arguments: Mapping[str, Any], lexicon: Lexicon) -> dict[str, Any]:
        """Parse `arguments`, apply the defaults, and resolve names to IDs through `lexicon`."""
        declared_names = [parameter.name for parameter in self.parameters]
        for name in sorted(arguments.keys() - declared_names):
            accepted = ", ".join(declared_names) or "none"
            raise InputError(f"{self.name} has no parameter {name!r}. It takes: {accepted}.")
        values = {}
        for parameter in self.parameters:
            value = arguments.get(parameter.name, parameter.default)
            try:
                values[parameter.name] = _PARSERS[parameter.kind](value, lexicon)
            except InputError as error:
                raise InputError(f"Parameter {parameter.name}: {error}") from error
        return values


def read_cypher_file(stem: str) -> str:
    """Return the text of the file `colexis/cypher/<stem>.cypher`."""
    return _CYPHER_DIRECTORY.joinpath(f"{stem}.cypher").read_text(encoding="utf-8")


@cache
def load_queries(store: str) -> dict[str, NamedQuery]:
    """Return the queries of `store` by name. `NAME.STORE.cypher` applies to one store only."""
    queries = {}
    for file in _CYPHER_DIRECTORY.iterdir():
        stem = file.name.removesuffix(".cypher")
        name, _, dialect = stem.partition(".")
        if file.is_file() and dialect in ("", store):
            text = read_cypher_file(stem)
            question = text.partition("\n")[0].removeprefix("// ")
            parameters = tuple(Parameter(*groups) for groups in _PARAMETER_PATTERN.findall(text))
            queries[name] = NamedQuery(name, question, parameters, text)
    return dict(sorted(queries.items()))


def get_query(name: str, store: str) -> NamedQuery:
    queries = load_queries(store)
    if query := queries.get(name.lower().replace("_", "-").removesuffix(".cypher")):
        return query
    raise InputError(
        f"There is no query named {name!r}. The queries are {', '.join(queries)}. "
        "To run other Cypher, pass `cypher=`."
    )


def list_queries(store: str) -> pd.DataFrame:
    """Return a row for each query, with its parameters and their defaults."""
    rows = [
        (query.name, query.question, " ".join(f"{p.name}={p.default}" for p in query.parameters))
        for query in load_queries(store).values()
    ]
    return pd.DataFrame(rows, columns=["name", "question", "parameters"])


def resolve_concept_id(text: object, lexicon: Lexicon) -> str:
    """Resolve `text`, a gloss, label or ID, to a synset ID, and log the match."""
    concept = lexicon.concept(str(text))
    if concept.id != text:
        log.info("%s is %s (%s), by its %s.", text, concept.id, concept.label, concept.matched_by)
    return concept.id


def _parse_integer(value: object, lexicon: Lexicon) -> int:
    if not re.fullmatch("[0-9]{1,10}", str(value)) or int(str(value)) > _MAX_INTEGER:
        raise InputError(f"{value!r} is not an integer from 0 to {_MAX_INTEGER:,}.")
    return int(str(value))


def _create_list_parser(resolve_name: Callable[[str, Lexicon], list[str]]) -> _Parser:
    """Return a parser for a list or a comma-separated string. "all" parses as the empty list."""

    def parse_list(value: Any, lexicon: Lexicon) -> list[str]:
        if isinstance(value, str) and value == "all":
            return []
        names = map(str, value) if is_list_like(value) else str(value).split(",")
        return sorted({id_ for name in names for id_ in resolve_name(name.strip(), lexicon)})

    return parse_list


def _parse_group(column: str, value: Any, lexicon: Lexicon) -> str:
    """Match `value` case-insensitively in the varieties' `column`, family or macroarea."""
    names = {name.casefold(): name for name in lexicon.varieties[column].dropna()}
    if name := names.get(str(value).casefold()):
        return name
    matches = get_close_matches(str(value).casefold(), names, n=6, cutoff=0)
    hint = f" The nearest are {', '.join(names[key] for key in matches)}." if matches else ""
    raise InputError(f"The project has no language in the {column} {value!r}.{hint}")


_PARSERS: dict[str, _Parser] = {
    "concept": resolve_concept_id,
    "concepts": _create_list_parser(lambda name, lexicon: [resolve_concept_id(name, lexicon)]),
    "language": lambda name, lexicon: lexicon.resolve_varieties(str(name))[0],
    "languages": _create_list_parser(lambda name, lexicon: lexicon.resolve_varieties(name)),
    "family": partial(_parse_group, "family"),
    "macroarea": partial(_parse_group, "macroarea"),
    "number": _parse_integer,
}
