"""The words of a language among which `similar` searches."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from colexis.lexicon import Lexicon

#: WordNet and BabelNet capitalize proper names. "DNA" and "T-shirt" do not match.
_PROPER_NAMES_SQL = r"""SELECT id FROM synsets WHERE regexp_matches(id, '^[wb]n:') AND pos = 'n'
    AND concepticon IS NULL AND regexp_matches(label, '^\p{Lu}+[\p{Ll}.'']')"""


class Vocabulary(NamedTuple):
    """A language's words, and the `weights` that map synset vectors to their unit vectors."""

    words: pd.DataFrame
    weights: sparse.csr_array
    forms: pd.Index
    loose_forms: pd.Index
    is_proper_name: NDArray[np.bool_]


def list_proper_names(lexicon: Lexicon) -> pd.Series:
    """Return the IDs of the synsets that are proper names."""
    return lexicon.sql(_PROPER_NAMES_SQL)["id"]


def read_vocabulary_senses(lexicon: Lexicon, varieties: tuple[str, ...]) -> pd.DataFrame:
    """Return a row per sense of each word of `varieties`, which are in order of preference."""
    # As in `Lexicon.lookup`, a word belongs to the first variety that has it, and a form
    # without diacritics also matches the forms with them. Other varieties may be dialects or
    # respellings, so their words are listed only for synsets that the earlier ones lack.
    dictionaries = lexicon.datasets.query("kind == 'dictionary'")["name"].tolist()
    return lexicon.sql(
        """WITH selected AS (
            -- The key is not lowercased in a case-sensitive dataset.
            SELECT if(lower(key) = folded_form(form), key, folded_form(form)) AS exact,
                   language, form, loose, synset, dataset, frequency,
                   list_position($varieties, language) AS priority,
                   priority = min(priority) OVER (PARTITION BY synset)
                       OR list_contains($dictionaries::TEXT[], dataset) AS is_preferred
            FROM senses WHERE language IN (SELECT unnest($varieties::TEXT[]))
        ), words AS (
            SELECT exact, language, max(form) AS word FROM selected GROUP BY exact, language
            QUALIFY rank() OVER (PARTITION BY exact ORDER BY min(priority)) = 1
                AND bool_or(is_preferred)
        )
        SELECT word, language, loose, synset, dataset, frequency
        FROM (FROM selected UNION ALL
              SELECT * REPLACE (strip_marks(exact) AS exact) FROM selected WHERE loose <> exact)
        JOIN words USING (exact, language) ORDER BY ALL""",
        {"varieties": list(varieties), "dictionaries": dictionaries},
    )
