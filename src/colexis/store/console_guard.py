"""Lexical validation of user-supplied Cypher.

Both engines reject writes, but in read-only mode they still open files and URLs, install
extensions and call procedures, sometimes during query planning. This module rejects those clauses.
It also strips comments and expands Unicode escapes, because the engines lex them differently.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NoReturn

from colexis.errors import InputError

MAX_QUERY_LENGTH = 100_000

_TOKEN = re.compile(
    r"""(?P<space>\s+|//[^\r\n]*|/\*.*?\*/)
      | (?P<string>'(?:[^'\\]|\\[^\n])*'|"(?:[^"\\]|\\[^\n])*")
      | (?P<quoted>`[^`\\]*`)
      | (?P<number>(?:0x[0-9a-f]+|[0-9][0-9_]*(?:e[0-9]*)?)(?!\w))
      | (?P<word>[^\W\d]\w*)
      | (?P<symbol>\.\.|(?!/\*)[-+*/%^=<>~!|&.,:;$(){}\[\]])""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\.")

# The patterns below match a normalized query: its tokens in lower case, separated by one space,
# with ' for each string and ` for each quoted name.
_READ_CLAUSE = re.compile(r"(match|optional|with|unwind|return|call) ")
_SCHEMA_CALL = r"(show_tables|table_info|db \. (labels|relationshiptypes|propertykeys)) \("
_BUILT_IN_CALL = r"((local)?(date)?time|date|duration|point|vector \. similarity) \. \w+ \("
_KEYWORD_AFTER_NAME = (
    "(as|and|or|in|is|contains|starts|ends|then|else|end|order|skip|limit|asc|desc|where|match"
    "|optional|unwind|with|return|union) "
)
_FORBIDDEN_PATTERNS = {
    " ; ": "Run one statement at a time.",
    " load (from|csv|with headers) ": "Loading files or URLs is not allowed.",
    rf" call (?![{{(]|{_SCHEMA_CALL})[\w`]": "Procedure calls are not allowed.",
    # These keywords are also valid as the name of a variable, a property or an alias.
    rf" (use|show|terminate) (?!{_KEYWORD_AFTER_NAME})[\w`(]": "Administration is not allowed.",
    rf"(?<! \.) (?!{_BUILT_IN_CALL}|{_SCHEMA_CALL})([\w`]+ \. )+[\w`]+ \(| ` \(": (
        "Plug-in functions are not allowed."
    ),
}


@dataclass(frozen=True)
class Statement:
    """A validated statement, and the names of its parameters."""

    text: str
    parameters: frozenset[str]


def reject_query(reason: str = "Writes are not allowed.") -> NoReturn:
    raise InputError(f"The console only reads the graph. {reason}")


def validate_query(text: str) -> Statement:
    """Return the statement in `text`, or raise InputError if it could do more than read."""
    if len(text) > MAX_QUERY_LENGTH:
        raise InputError(f"The query is longer than {MAX_QUERY_LENGTH:,} characters.")
    tokens = _tokenize_query(text.removeprefix("\ufeff"))
    while tokens and (tokens[-1][0] == "space" or tokens[-1][1] == ";"):
        tokens.pop()
    if not tokens:
        raise InputError("The query is empty. Try: MATCH (s:Synset) RETURN s LIMIT 5")
    lexemes = [(kind, token) for kind, token in tokens if kind != "space"]
    placeholders = {"string": "'", "quoted": "`"}
    normalized = "".join(f"{placeholders.get(kind, token).casefold()} " for kind, token in lexemes)
    if not _READ_CLAUSE.match(normalized):
        reject_query("A query must begin with MATCH, OPTIONAL MATCH, WITH, UNWIND or RETURN.")
    for pattern, reason in _FORBIDDEN_PATTERNS.items():
        if re.search(pattern, f" {normalized}", re.IGNORECASE):
            reject_query(reason)
    names = {name.strip("`") for (_, prefix), (_, name) in pairwise(lexemes) if prefix == "$"}
    return Statement("".join(token for _, token in tokens), frozenset(names))


def _tokenize_query(text: str) -> list[tuple[str, str]]:
    """Return the kind and the text of each token, with comments replaced by spaces."""
    tokens, position = [], 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            line = text.count("\n", 0, position) + 1
            raise InputError(
                f"Cannot parse the query at {text[position : position + 20]!r} on line {line}. "
                "Look for an unclosed quote or comment, a curly quote, or a missing space."
            )
        kind, token = str(match.lastgroup), match.group()
        if kind == "space":
            token = re.sub(r"[^\n]", " ", token)
        elif kind == "string":
            token = _expand_unicode_escapes(token)
        if re.search("[\0\ud800-\udfff]", token):
            raise InputError("The query contains a null character or invalid Unicode.")
        tokens.append((kind, token))
        position = match.end()
    return tokens


def _expand_unicode_escapes(literal: str) -> str:
    """Expand each `\\uXXXX`. Neo4j expands them before lexing, so one could close `literal`."""

    def expand_escape(escape: re.Match[str]) -> str:
        if not escape[1]:
            return escape[0]
        character = chr(int(escape[1], 16))
        return f"\\{character}" if character in "\\'\"" else character

    literal = _ESCAPE.sub(expand_escape, literal)
    if "\\u" in literal.lower():
        raise InputError("A string contains a backslash followed by u. Pass it as a parameter.")
    return literal
