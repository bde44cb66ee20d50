"""Division of comparison keys into segments, with the boundaries that their source marks."""

import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

#: Longer forms are treated as sentences and get no segments.
MAX_SEGMENTS = 100
#: Spellings that count as one segment in an unsegmented form. Doubled consonants and IPA's untied
#: affricates are not among them, because they often span a boundary: "earring", "hantʃuː".
MULTIGRAPHS = (
    *("tsch", "sch", "tsh"),
    *("bh", "ch", "dh", "gh", "kh", "ph", "sh", "th", "zh"),
    *("ng", "ny", "ts", "dz"),
    *("aa", "ee", "ii", "oo", "uu"),
)
#: The lengths of one character in the scripts that write a morpheme or a syllable with it.
HAN_LENGTH, HANGUL_LENGTH = 3, 2

_IGNORED, _LETTER, _MODIFIER, _TIE, _TONE, _SPACE, _HYPHEN, _OPEN, _CLOSE, _HAN, _HANGUL = range(11)
_SPECIAL_CLASSES = {
    # Unicode classes stress marks as modifier letters, like ʰ and ː.
    **dict.fromkeys("ˈˌ", _IGNORED),
    # Marks of ejectives and length, ASJP's modifiers, and the second letters of Cyrillic digraphs.
    **dict.fromkeys("'’‘:~$\"ьъӏӀ", _MODIFIER),
    **dict.fromkeys("\u035c\u0361", _TIE),
    **dict.fromkeys("˥˦˧˨˩", _TONE),
    **dict.fromkeys(" _\u00a0\u200b\u3000", _SPACE),
    **dict.fromkeys("+-=‐", _HYPHEN),
    **dict.fromkeys("([", _OPEN),
    **dict.fromkeys(")]", _CLOSE),
}
_MULTIGRAPH_CODES = np.array([[*map(ord, text.ljust(4, "\0"))] for text in MULTIGRAPHS], np.uint32)
_SEGMENT_SEPARATOR = ord(" ")
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


class SegmentedWords(NamedTuple):
    """The segments of several words. Those of word i are `offsets[i]:offsets[i + 1]`."""

    offsets: np.ndarray
    #: For each word, whether its source marks a morpheme boundary in it.
    has_morphemes: np.ndarray
    #: For each segment: a hash, its length, and whether a boundary or the word's start precedes it.
    hashes: np.ndarray
    lengths: np.ndarray
    is_initial: np.ndarray
    #: For each segment, the offsets of its first code point and past its last one in the word's
    #: text. That is its key, without the spaces if it is a segment sequence.
    spans: np.ndarray


def segment_words(keys: pa.Array, forms: pa.Array) -> tuple[SegmentedWords, pa.Array]:
    """Return the segments of `keys`, and the text of each word, to which their spans refer.

    A key with more spaces than its entry in `forms` is a segment sequence.
    """
    # A view that splits homonyms appends their number to the key.
    if pc.any(pc.match_substring(keys, "#")).as_py():
        keys = pc.replace_substring_regex(keys, r"#\d+$", "")
    form_spaces = sum(pc.count_substring(forms, space).to_numpy() for space in " _")
    is_segmented = pc.count_substring(keys, " ").to_numpy() > form_spaces
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(keys)], keys), "")[0].as_py()
    code_points = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    offsets = np.concatenate([[0], np.cumsum(pc.utf8_length(keys).to_numpy(), dtype=np.int64)])
    classes = np.zeros(code_points.max(initial=0) + 1, np.uint8)
    classes[code_points] = 1
    distinct = np.flatnonzero(classes)
    classes[distinct] = [_classify_character(chr(code)) for code in distinct]
    words = SegmentedWords(*_segment(code_points, classes[code_points], offsets, is_segmented))
    # In a segment sequence `+` also stands for the space between two words.
    words.has_morphemes[is_segmented & (form_spaces > 0)] = False
    # A key that differs from its form in length has other offsets.
    texts = pc.if_else(pc.equal(pc.utf8_length(keys), pc.utf8_length(forms)), forms, keys)
    return words, pc.if_else(is_segmented, pc.replace_substring(keys, " ", ""), texts)


def _classify_character(character: str) -> int:
    if character in _SPECIAL_CLASSES:
        return _SPECIAL_CLASSES[character]
    name, category = unicodedata.name(character, ""), unicodedata.category(character)
    if name.startswith(("CJK UNIFIED", "CJK COMPATIBILITY IDEOGRAPH")):
        return _HAN
    if name.startswith("HANGUL SYLLABLE"):
        return _HANGUL
    if category == "Lm" or category[0] == "M":
        return _MODIFIER
    return {"L": _LETTER, "N": _TONE}.get(category[0], _IGNORED)


@njit(cache=True, nogil=True)
def _segment(
    code_points: np.ndarray, classes: np.ndarray, key_offsets: np.ndarray, is_segmented: np.ndarray
) -> tuple[np.ndarray, ...]:
    word_count, capacity = len(is_segmented), len(code_points)
    offsets, has_morphemes = np.zeros(word_count + 1, np.int64), np.zeros(word_count, np.bool_)
    hashes, lengths = np.zeros(capacity, np.uint64), np.zeros(capacity, np.uint8)
    is_initial, spans = np.zeros(capacity, np.bool_), np.zeros((capacity, 2), np.int32)
    count = 0
    for word in range(word_count):
        start, end = key_offsets[word], key_offsets[word + 1]
        index, origin, depth, after_boundary, after_hyphen = start, start, 0, True, False
        while index < end:
            kind, stop = classes[index], index + 1
            if is_segmented[word]:
                is_space = code_points[index] == _SEGMENT_SEPARATOR
                while not is_space and stop < end and code_points[stop] != _SEGMENT_SEPARATOR:
                    stop += 1
                is_marker = kind == _HYPHEN and stop == index + 1
                kind = _IGNORED if is_space else _HYPHEN if is_marker else _LETTER
                origin += is_space
            elif kind in (_OPEN, _CLOSE) or depth:
                depth = max(depth + (kind == _OPEN) - (kind == _CLOSE), 0)
                kind = _IGNORED
            elif kind not in (_IGNORED, _SPACE, _HYPHEN):
                stop = _find_segment_end(code_points, classes, index, end)
            if kind in (_SPACE, _HYPHEN):
                after_boundary = True
                after_hyphen |= kind == _HYPHEN and count > offsets[word]
            elif kind != _IGNORED:
                value = np.uint64(0)
                for position in range(index, stop):
                    value = (value + np.uint64(code_points[position])) * _HASH_FACTOR
                    value ^= value >> np.uint64(29)
                is_syllable = kind in (_HAN, _HANGUL)
                hashes[count], is_initial[count] = value, after_boundary or is_syllable
                lengths[count] = HAN_LENGTH if kind == _HAN else HANGUL_LENGTH if is_syllable else 1
                spans[count, 0], spans[count, 1] = index - origin, stop - origin
                has_morphemes[word] |= after_hyphen
                count, after_boundary = count + 1, is_syllable
            index = stop
        if count - offsets[word] > MAX_SEGMENTS:
            count = offsets[word]
        offsets[word + 1] = count
    return (
        offsets,
        has_morphemes,
        hashes[:count],
        lengths[:count],
        is_initial[:count],
        spans[:count],
    )


@njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
def _find_segment_end(code_points: np.ndarray, classes: np.ndarray, start: int, end: int) -> int:
    """Return the offset past the letter, multigraph or tone at `start`, with its diacritics."""
    stop = start + 1
    for row in range(len(_MULTIGRAPH_CODES)):
        size = 0
        while (
            size < _MULTIGRAPH_CODES.shape[1]
            and start + size < end
            and _MULTIGRAPH_CODES[row, size] == code_points[start + size]
        ):
            size += 1
        if size and (size == _MULTIGRAPH_CODES.shape[1] or not _MULTIGRAPH_CODES[row, size]):
            stop = start + size
            break
    while stop < end and (
        classes[stop] == _MODIFIER
        or classes[stop] == _TIE
        or (classes[stop] == _LETTER and classes[stop - 1] == _TIE)
        or (classes[stop] == _TONE and classes[start] == _TONE)
    ):
        stop += 1
    return stop
