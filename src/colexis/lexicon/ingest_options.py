"""The options that override how a dataset is read. They are stored with it, and reused."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self, get_args

from colexis.errors import InputError

#: `wide` has a column for each language, and `transposed` a column for each concept.
type Layout = Literal["long", "wide", "transposed"]


@dataclass(frozen=True)
class IngestOptions:
    """Overrides of what readers infer. A field that is None or empty is inferred."""

    #: The role of each column, by its heading, letter or number.
    columns: Mapping[str, str] = field(default_factory=dict)
    layout: Layout | None = None
    #: The names of the sheets to read.
    sheets: Sequence[str] | None = None
    #: The language of a file that has one and does not name it: a name, ISO code or Glottocode.
    language: str | None = None
    #: The characters that separate the forms in a cell. With "", cells are not split.
    separators: str | None = None
    #: Marks for "no word", in addition to the built-in ones.
    missing: Sequence[str] | None = None
    #: The Python codec of a text file. The default is UTF-8.
    encoding: str | None = None
    keep_case: bool | None = None

    def __post_init__(self) -> None:
        layouts = get_args(Layout.__value__)
        if self.layout not in (None, *layouts):
            raise InputError(f"`layout={self.layout!r}` is unknown. Use {', '.join(layouts)}.")
        if not isinstance(self.columns, Mapping):
            raise InputError("`columns=` must map each column's heading to its role.")
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
                "a".encode(self.encoding)  # Rejects codecs such as zlib, which are not for text.
            except LookupError, UnicodeError:
                raise InputError(
                    f"`encoding={self.encoding!r}` is unknown. Use a name such as cp1252, "
                    "cp1251, mac_roman or gb18030."
                ) from None

    def merge_with_stored(self, stored: Mapping[str, Any]) -> Self:
        """Return these options, with the fields that they leave unset taken from `stored`."""
        columns = {**stored.get("columns", {}), **self.columns}
        return type(self)(**{**stored, **self.to_json(), "columns": columns})

    def to_json(self) -> dict[str, Any]:
        """Return the fields that are set. The field names are storage keys of dataset.json."""
        return {key: value for key, value in asdict(self).items() if value not in (None, {})}
