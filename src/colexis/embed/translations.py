"""The translations that a project's dictionaries give for the words of one language."""

from collections.abc import Sequence

import pandas as pd

from colexis.lexicon import Lexicon
from colexis.lexicon.lookup import normalize_spellings

# A dictionary lists its commonest senses and translations first.
_TRANSLATIONS_SQL = """
    SELECT loose_form(folded_form(form)) AS loose, gloss AS substitute, gloss_language AS language,
           pos, max(cased_form(form)) AS headword, sum(1 / sqrt(sense * rank)) AS share
    FROM translations
    WHERE language IN (SELECT unnest([id, iso]) FROM varieties WHERE id IN $varieties)
      AND gloss_language IN (SELECT id FROM varieties) AND gloss_language <> language
    GROUP BY ALL ORDER BY ALL"""
#: A prefix of more than this share of the headwords is an article or a marker of citation forms.
_MIN_PREFIX_SHARE = 0.2
_PREFIX_LENGTH = 2
_MIN_HEADWORDS = 100


class TranslationIndex:
    """The headwords of `varieties`, with their translations into the languages of `lexicon`."""

    def __init__(self, lexicon: Lexicon, varieties: Sequence[str]) -> None:
        self._lexicon = lexicon
        self._rows = lexicon.sql(_TRANSLATIONS_SQL, {"varieties": list(varieties)})
        self._prefix = _find_citation_prefix(self._rows["loose"].drop_duplicates())

    def __bool__(self) -> bool:
        return not self._rows.empty

    def list_headwords(self) -> pd.DataFrame:
        """Return `word` and its `loose` form for each headword."""
        headwords = self._rows.drop_duplicates("loose")
        return headwords[["headword", "loose"]].rename(columns={"headword": "word"})

    def find_translations(self, words: Sequence[str]) -> pd.DataFrame:
        """Return word, substitute, language, pos and share for each translation of `words`."""
        spellings = normalize_spellings(self._lexicon, words).to_pandas()
        keys = spellings[["input_word", "loose"]].drop_duplicates()
        if self._prefix:
            keys = pd.concat([keys, keys.assign(loose=self._prefix + keys["loose"])])
        rows = keys.merge(self._rows[self._rows["loose"].isin(keys["loose"])])
        return rows.rename(columns={"input_word": "word"}).drop(columns=["loose", "headword"])


def _find_citation_prefix(headwords: pd.Series) -> str:
    """Return the prefix with which a dictionary cites many words, such as Arabic al-, or ""."""
    if len(headwords) < _MIN_HEADWORDS:
        return ""
    shares = headwords.str[:_PREFIX_LENGTH].value_counts(normalize=True)
    return str(shares.index[0]) if shares.iloc[0] > _MIN_PREFIX_SHARE else ""
