"""Search of a corpus for sentences that contain specified words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from colexis.embed.baselines.word2vec import read_numbered_lines
from colexis.errors import FileError

#: The paper's number of sentences for each word.
MAX_CONTEXTS = 10

# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words: each letter is a token.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# \w alone would split words at the vowel marks of Hebrew, Arabic and the Indic scripts.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|(?:(?![{_UNSPACED}])[\w{_MARKS}])+")


class Context(NamedTuple):
    """A word as it is spelled in a sentence, and the text on either side."""

    before: str
    word: str
    after: str


def find_contexts(corpus: Path, words: Iterable[str]) -> dict[str, list[Context]]:
    """Return up to `MAX_CONTEXTS` contexts per word. `corpus` has one sentence per line."""
    contexts: dict[str, list[Context]] = {word: [] for word in words}
    pending: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    for word in contexts:
        if word_tokens := _TOKEN.findall(normalize("NFC", word).lower()):
            pending[word_tokens[0]][word] = word_tokens
    for sentence in _read_sentences(corpus):
        matches = list(_TOKEN.finditer(sentence))
        tokens = [match[0].lower() for match in matches]
        matched = set()
        for index, token in enumerate(tokens):
            for word, word_tokens in list(pending[token].items()) if token in pending else ():
                if word in matched or tokens[index : index + len(word_tokens)] != word_tokens:
                    continue
                start, end = matches[index].start(), matches[index + len(word_tokens) - 1].end()
                contexts[word].append(
                    Context(sentence[:start], sentence[start:end], sentence[end:])
                )
                matched.add(word)
                if len(contexts[word]) == MAX_CONTEXTS:
                    del pending[token][word]
        if matched and not any(pending.values()):
            break
    return contexts


def _read_sentences(corpus: Path) -> Iterator[str]:
    for row, line in read_numbered_lines(corpus):
        try:
            yield normalize("NFC", line.decode())
        except UnicodeDecodeError as error:
            raise FileError(corpus, "this is not UTF-8 text. Save it as UTF-8.", row) from error
