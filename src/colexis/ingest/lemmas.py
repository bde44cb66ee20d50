"""Remove editorial markup and lexical gap markers from wordnet lemmas."""

import html
import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

_HAN_AND_KANA = "\u3040-\u9fff"
# In the order they apply, as RE2 patterns and their replacements.
_MARKUP_RULES = [
    # Greek editors, and spreadsheets, put a whole lemma in quotation marks.
    (r'^"((?:[^"]|"")*)"$', r"\1"),
    (r'""', '"'),
    # Chinese and Japanese set a particle off from its stem: 可以+的, 呼吸+する.
    (rf"\+([{_HAN_AND_KANA}])|([{_HAN_AND_KANA}])\+", r"\1\2"),
    # Wiki links, and Romanian's bracketed clitics: [[wind]], [se] îneca, |se| amuza.
    (r"\[\[|\]\]", ""),
    (r"^[\[|]([\pL\pM]+)[\]|] ", r"\1 "),
]
_MARKUP_PATTERN = r'^[\[|"]|\+|\[\[|&#?\w+;'
# Their editors flag a lemma with a leading ! or ?. Elsewhere these are a click and a glottal stop.
_FLAG_LANGUAGES = ["heb", "slv"]
_GAP_MARKERS = ["GAP!", "PSEUDOGAP!"]


def filter_rows(
    rows: pa.Table, mask: pa.ChunkedArray, dropped: Counter[str], reason: str
) -> pa.Table:
    """Return the `rows` selected by `mask`, and add the number removed to `dropped[reason]`."""
    dropped_count = len(rows) - pc.sum(mask, min_count=0).as_py()
    if not dropped_count:
        return rows
    dropped[reason] += dropped_count
    return rows.filter(mask)


def clean_senses(senses: pa.Table, dropped: Counter[str]) -> pa.Table:
    """Strip markup from the `form` column, and remove non-words, counting them in `dropped`."""
    forms = pc.utf8_trim_whitespace(senses["form"]).combine_chunks()
    uses_flags = pc.is_in(senses["language"].combine_chunks(), pa.array(_FLAG_LANGUAGES))
    if uses_flags.true_count:
        forms = pc.if_else(uses_flags, pc.utf8_ltrim(forms, "!?"), forms)
    has_markup = pc.match_substring_regex(forms, _MARKUP_PATTERN)
    forms = pc.replace_with_mask(forms, has_markup, _strip_markup(forms.filter(has_markup)))
    senses = senses.set_column(senses.column_names.index("form"), "form", forms)
    is_gap = pc.is_in(forms, pa.array(_GAP_MARKERS))
    senses = filter_rows(senses, pc.invert(is_gap), dropped, "gap marker")
    has_alphanumeric = pc.match_substring_regex(senses["form"], r"[\pL\pN]")
    return filter_rows(senses, has_alphanumeric, dropped, "no letter or digit")


def _strip_markup(forms: pa.Array) -> pa.Array:
    forms = pa.array([_unescape(f) if "&" in f else f for f in forms.to_pylist()], forms.type)
    for pattern, replacement in _MARKUP_RULES:
        forms = pc.replace_substring_regex(forms, pattern, replacement)
    return pc.utf8_trim_whitespace(forms)


def _unescape(form: str) -> str:
    # Only whole entities: html.unescape alone would also rewrite the "&not" of "black&noted".
    return re.sub(r"&(?:amp;)*(#?\w{1,30};)", lambda match: html.unescape(f"&{match[1]}"), form)


def count_concepts_per_form(senses: pa.Table) -> pa.ChunkedArray:
    """Return the number of distinct concepts of each row's (language, form)."""
    forms = pc.utf8_normalize(senses["form"], "NFD")
    words = pc.binary_join_element_wise(senses["language"], forms, " ")
    groups = pa.table({"word": words, "concept": senses["concept"]}).group_by("word")
    counts = groups.aggregate([("concept", "count_distinct")])
    return counts["concept_count_distinct"].take(pc.index_in(words, counts["word"]))
