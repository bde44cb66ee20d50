"""Parse a cell of a wordlist into forms, without its comments and missing marks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple
from unicodedata import category, combining, normalize

from colexis.ingest.tables.vocabulary import is_english_text, is_gloss, is_remark

DITTO_MARK = re.compile(r"""[-–— ]*(?:[〃"”“„″»]|''|’’)[-–— ]*|-+ ?// ?-+|(?i:ditto|id\.|idem)""")
#: An author and a year, as in `Zhang et al. 1989: 135`.
CITATION = re.compile(r"[A-ZА-Я][^\d]+[ (](1[6-9]|20)\d\d[a-z]?\)?([:,] ?(pp?\. ?)?\d[\d\W]*)?")

_MISSING_PHRASE = re.compile(
    r"""\#?n/a|n\.\ ?[ad]\.?|n/d|s/d|н/д|<na>|\\n|(?-i:Ø)|x{3,}
    |no\ (data|entry|word|form|term|record|response|answer|equivalent|translation|info\w*)\b.*
    |not\ (yet\ )?(elicited|attested|recorded|known|available|applicable|found|given|collected
        |asked|used)\b.*|un(attested|recorded)|(do|does|did)(n['’]t|\ not)\ (know|exist)
    |sin\ (datos?|registro|información|respuesta)|no\ (hay|existe|sabe|registrado)
    |pas\ de\ (mot|données?|terme|réponse)|non\ (attesté|relevé|disponible)e?|n['’]existe\ pas
    |sem\ (dados?|registr?o|informação|resposta)|não\ (há|tem|existe|registrado)
    |нет\ (данных|слова|сведений)|не\ (зафиксировано|записано)""",
    re.IGNORECASE | re.VERBOSE,
)
#: Marks that are also words in some language, with the number of concepts that one variety must
#: give a mark before it counts as missing.
_AMBIGUOUS_MARKS = {
    **dict.fromkeys(["NA", "NaN", "NULL", "None", "ND", "X", "XX", "TBD", "TODO"], 2),
    **dict.fromkeys(["none", "null", "unknown", "missing", "absent", "x", "xx", "same"], 2),
    "ø": 2,  # Danish for 'island'.
    **dict.fromkeys(["loan", "loanword", "borrowed", "préstamo", "emprunt", "empréstimo"], 2),
    **dict.fromkeys(["desconocido", "inconnu", "desconhecido", "falta", "manque", "нет"], 3),
    **dict.fromkeys(["nan", "nil", "nd"], 4),
}
_PLAIN_WORD = re.compile(r"[^\W\d_]+")
_EXPRESSION = re.compile(r"=\d.*")
_CROSS_REFERENCE = re.compile(r"(?:same as|cf\.|véase|voir aussi|см\.) .*|see (?P<gloss>.{4,})")
_LABEL = r"(?:[mfnv]|pl|sg|du|adj|adv|masc|fem|neut|vt|vi|tr|intr|мн|ед|[мж])"
_LEADING_LABEL = re.compile(rf"(?P<label>{_LABEL})(?:\.:?|:) +")
_TRAILING_NOTE = re.compile(rf"(?: {_LABEL}\.| \?+)+$| (?:[<>←=]|cf\.|lit\.|pl\.) .*")
_LOAN_COMMENT = re.compile(r"(?!.*(\?|\bnot?\b)).*(loan|borrow|pr[eé]stamo|emprunt|заимств)", re.I)
_PHONETIC_LETTER = re.compile("[\u0100-\u036f\u1d00-\u1eff⁰-⁹¹²³]")
_HAN_CHARACTER = re.compile("[一-鿿]")
_CLICK = re.compile(r"(?:^|[ ,;])//?[^\W\d_][^/]*$")
_BOUNDARY = r"(?=$|[\s,;(\[])"
_ENCLOSED = re.compile(
    r"[(（](?:[^()（）]|\([^()]*\))*[)）]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\]|\{[^{}]*\}"
    rf"|(?<![^\s,;])(?:/[^/\s](?:[^/,;]*[^/\s,;])?/|[<⟨][^<>⟨⟩]+[>⟩]){_BOUNDARY}"
    rf"""|(?<= )(?:"[^"]+"|“[^”]+”|«[^»]+»|['‘][^'‘’]+['’])(?=$|[\s,;(\[/])"""
    r"|(?<= )\([^()]*$"
)
_SEPARATOR = r"[,;\n，；、،؛]| (?:[~⪤|/&]|or|ou|или) "
_MARKUP = re.compile(r"<(b|i|u|em|strong|sup|sub)>([^<>]*)</\1>")
_UNCLOSED_QUOTATION = re.compile(r""" ['‘"“](\S+ [^'’"”]+)$""")
_NEGATION = re.compile(r"(?i)(?:no|not|none|never|same|missing|unknown|lacks?|lacking) .+")
# A slash at the start of a word, or a doubled one, is a click.
_SLASH = r"(?<=[^\s/])/(?!/)"
# A private-use character stands for each enclosed span while a cell is split.
_SPAN_OFFSET = 0xF0000
_SPAN = re.compile("[\U000f0000-\U000ffffd]")


class Form(NamedTuple):
    text: str
    is_loan: bool = False


@dataclass(frozen=True)
class FormParser:
    #: The characters between forms. None selects the built-in rules.
    separators: str | None = None
    missing: frozenset[str] = frozenset()
    #: Whether the variety writes clicks with slashes, so that only ` / ` separates forms.
    has_clicks: bool = False

    def parse_cell(self, cell: str) -> list[Form]:
        """Return the distinct forms in `cell`, in order."""
        if self._is_missing(cell):
            return []
        if self.separators is None and _PLAIN_WORD.fullmatch(cell):
            return [Form(cell)]
        spans: list[str] = []

        def mask_span(match: re.Match[str]) -> str:
            is_paired = match[0][0] + match[0][-1] == "‘’"
            if match[0][0] in "'‘" and not is_paired and not _is_translation(match[0][1:-1]):
                return match[0]  # The apostrophes are glottal stops.
            spans.append(match[0])
            return chr(_SPAN_OFFSET + len(spans) - 1)

        masked = _ENCLOSED.sub(mask_span, _SPAN.sub("", _MARKUP.sub(r"\2", cell)))
        if (quotation := _UNCLOSED_QUOTATION.search(masked)) and is_english_text(quotation[1]):
            masked = masked[: quotation.start()]
        forms: list[Form] = []
        for piece in self._split_cell(masked):
            comments = [spans[ord(char) - _SPAN_OFFSET] for char in _SPAN.findall(piece)]
            if comments and not any(map(str.isalpha, _SPAN.sub("", piece))):
                texts = [form.text for form in self.parse_cell(_find_enclosed_form(comments))]
            else:
                texts = [
                    _strip_labels(
                        _resolve_spans(piece.strip(), spans), forms[0].text if forms else ""
                    )
                ]
            for text in texts:
                if not self._is_missing(text) and all(form.text != text for form in forms):
                    forms.append(Form(text, any(map(_LOAN_COMMENT.match, comments))))
        return forms

    def _is_missing(self, text: str) -> bool:
        if text in self.missing or _MISSING_PHRASE.fullmatch(text.strip("-–—?*. ") or text):
            return True
        if CITATION.fullmatch(text):
            return True
        if reference := _CROSS_REFERENCE.fullmatch(text):
            return not reference["gloss"] or is_gloss(reference["gloss"], "en")
        # Modifier letters alone are a tone or a phonation, as in `ʔo³³ / ⁵⁴ˀ`.
        has_letters = any(char.isalpha() and category(char) != "Lm" for char in text)
        return not has_letters and not _EXPRESSION.fullmatch(text)

    def _split_cell(self, cell: str) -> Iterator[str]:
        if self.separators is not None:
            pattern = f"[{re.escape(self.separators)}]"
            yield from re.split(pattern, cell) if self.separators else [cell]
            return
        for piece in re.split(_SEPARATOR, cell):
            if self.has_clicks or self._is_missing(_SPAN.sub("", piece).strip()):
                yield piece
                continue
            variants = [v for part in re.split(_SLASH, piece) for v in _split_at_tilde(part)]
            longest = max(map(_count_characters, variants))
            # In `perro/a` and `p/bala`, the short side replaces a part of the long one.
            min_length = 1 if longest < 3 else 2 if longest < 5 else 3
            yield from (v for v in variants if _count_characters(v) >= min_length or v[:1] == " ")


def _split_at_tilde(text: str) -> list[str]:
    """Split `temak~tepak`. An unspaced tilde also marks reduplication, and nasality in ASJP."""
    if len(parts := text.split("~")) != 2:
        return [text]
    short, long = sorted((_SPAN.sub("", part).strip() for part in parts), key=len)
    is_variant = (
        len(short) > 3 and short not in long and SequenceMatcher(None, short, long).ratio() > 0.6
    )
    return parts if is_variant else [text]


def _count_characters(text: str) -> int:
    return sum(not combining(char) for char in _SPAN.sub("", text).strip())


def _is_translation(text: str) -> bool:
    is_long_gloss = len(text) > 2 and is_gloss(text)
    return is_long_gloss or is_remark(text) or bool(_HAN_CHARACTER.search(text))


def _resolve_spans(piece: str, spans: list[str]) -> str:
    """Return the form in `piece`, whose placeholders index `spans`."""
    bare = _SPAN.sub("", piece).strip()

    def resolve_span(match: re.Match[str]) -> str:
        span = spans[ord(match[0]) - _SPAN_OFFSET]
        neighbours = piece[max(match.start() - 1, 0) : match.end() + 1]
        if not _SPAN.sub("", neighbours).strip() or _is_translation(span[1:-1]):
            return ""
        # In `siru(n)` the brackets hold an optional segment, but in `ku(fila)` the stem.
        is_optional = span[0] in "(（" and _count_characters(span) - 2 < _count_characters(bare)
        return "" if is_optional else span

    return normalize("NFC", " ".join(_SPAN.sub(resolve_span, piece).split()))


def _find_enclosed_form(spans: list[str]) -> str:
    """Return the contents of the one of `spans` that is a form, preferably phonemic, or ""."""
    span = min(filter(_encloses_form, spans), key=lambda span: span[0] != "/", default="")
    depth = 2 if span.startswith("[[") else 1
    return (
        span[1:] if span.startswith("(") and not span.endswith(")") else span[depth:-depth]
    ).strip()


def _encloses_form(span: str) -> bool:
    if span[0] in "/<⟨":
        return True
    is_transcription = span[0] == "[" or (span[0] == "(" and _PHONETIC_LETTER.search(span))
    return bool(is_transcription) and not is_remark(span[1:-1])


def _strip_labels(text: str, first_form: str) -> str:
    """Return `text` without grammatical labels, or "" if it only annotates `first_form`."""
    if label := _LEADING_LABEL.match(text):
        if first_form and label["label"] in ("pl", "du", "мн"):
            return ""
        text = text[label.end() :]
    text = _TRAILING_NOTE.sub("", text).lstrip("†√ ").removeprefix("? ")
    is_label = re.fullmatch(rf"{_LABEL}\.|[mfn]|pl|sg" if first_form else rf"{_LABEL}\.", text)
    is_ending = first_form[:1].isalpha() and re.fullmatch(r"-\w{1,2}", text)
    return "" if is_label or is_ending else text


def has_clicks(cells: Iterable[str]) -> bool:
    """Return whether the `cells` of one variety write clicks as slashes, as in `/gams`."""
    return sum(bool(_CLICK.search(cell)) for cell in cells if "/" in cell) > 1


def infer_missing_marks(cells_by_variety: Iterable[Iterable[tuple[str, str]]]) -> list[str]:
    """Return the ambiguous marks that mean "no word", from each variety's (gloss, cell) pairs."""
    marks = set()
    for cells in cells_by_variety:
        counts = Counter(cell for _, cell in set(cells))
        marks |= {cell for cell, count in counts.items() if count > 1 and _is_mark(cell, count)}
    return sorted(marks)


def _is_mark(cell: str, concept_count: int) -> bool:
    if _NEGATION.fullmatch(cell):
        return is_english_text(cell)
    min_count = _AMBIGUOUS_MARKS.get(cell, _AMBIGUOUS_MARKS.get(cell.lower()))
    return min_count is not None and concept_count >= min_count
