"""One `Reader` module per input format."""

from colexis.ingest.reader import Reader
from colexis.ingest.readers import (
    babelnet,
    babelnet_mapping,
    cldf,
    dictionaries,
    lmf,
    omw,
    panlex,
    princeton,
    reference,
    tree,
)
from colexis.ingest.tables import wordlist

#: The first match wins, so `wordlist`, which accepts any explicitly named table, is last.
READERS: list[Reader] = [
    dictionaries,
    omw,
    princeton,
    panlex,
    lmf,
    babelnet_mapping,
    reference,
    tree,
    babelnet,
    cldf,
    wordlist,
]
