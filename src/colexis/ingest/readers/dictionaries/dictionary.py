"""What the reader of a dictionary format returns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from colexis.ingest.linking.entries import Entry

#: The reason under which `Dictionary.dropped` counts them.
VARIANT_REASON = "variants and inflected forms of other headwords"


@dataclass
class Dictionary:
    name: str
    #: A list, or an iterator for a format that is streamed.
    entries: Iterable[Entry]
    #: Columns of the `varieties` table by `Entry.language`, where the source gives any.
    varieties: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: Title, licence, citation and url.
    attribution: dict[str, str] = field(default_factory=dict)
    #: Whether the option `language` selected the entries, instead of naming their language.
    is_filtered: bool = False
    #: Complete only after `entries` is consumed.
    dropped: Counter[str] = field(default_factory=Counter)
