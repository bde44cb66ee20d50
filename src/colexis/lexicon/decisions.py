"""The matches resolved from a project's review table."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class MatchDecisions:
    """Matches that a build applies to the stored datasets."""

    #: The concept reference of each `own:` gloss, by dataset name.
    concepts: dict[str, dict[str, str]] = field(default_factory=dict)
    #: The concept reference of each edited dictionary sense, by dataset name. None unlinks it.
    senses: dict[str, dict[str, str | None]] = field(default_factory=dict)
    #: The Glottocode of each variety ID. None leaves the variety unmatched.
    languages: dict[str, str | None] = field(default_factory=dict)
    #: Overrides of the concept table: the synset of each Concepticon ID, or None for no synset.
    synsets: dict[int, str | None] = field(default_factory=dict)
    #: The (variety ID, form) pairs that are kept although they are suspect, by dataset name.
    restored_forms: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
