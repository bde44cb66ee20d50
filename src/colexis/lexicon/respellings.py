"""Detection of forms that are different transcriptions of one word.

A compilation such as PanLex lists a word once for each source that spells it differently. Only
the count of a variety's words uses this module: colexification compares exact forms.
"""

import re
import unicodedata

import duckdb
import pyarrow as pa

#: Two sound keys are one word if they differ by at most one edit in this many characters.
CHARACTERS_PER_EDIT = 3
#: Shorter sound keys must be equal.
MIN_FUZZY_LENGTH = 4

#: The letters of each sound class, in IPA, ASJP code, Cyrillic and Greek, without diacritics.
_SOUND_CLASSES = {
    "a": "aɑɐʌəæǝɜ3аяәα",
    "i": "ieɛɪɨɩıyjɘиеэіыйєјεηι",
    "u": "uoɔʊʉɯɒøœɵɤwʋуоюөүουω",
    "p": "pbɓɸβfvпбфвπφ",
    "t": "tdɗʈɖθðþđcɟȶȡ8тдτδ",
    "k": "kgɡɠqɢxɣχкгхκγ",
    "s": "szʃʒʂʐɕʑʆʓʧʤʦʣʨʥßсзшжщчцσςζ",
    "m": "mɱмμ",
    "n": "nŋɲɳɴȵ5нν",
    "r": "rɹɾɽɻʀʁрρ",
    "l": "lɭʎɬɫłɮлλ",
    "": "hɦħʔʕъьӏ",
}
_SEPARATOR = "\0"
_REPEATED_SOUND = re.compile(r"([a-z])\1+")


class _SoundTable(dict[int, str]):
    """A `str.translate` table from characters to sound classes, filled on demand."""

    def __missing__(self, code: int) -> str:
        base = unicodedata.normalize("NFD", chr(code).lower())[0]
        sound = next((name for name, letters in _SOUND_CLASSES.items() if base in letters), None)
        if sound is None:
            # Letters of other scripts stay. Marks, tones, modifiers and punctuation are dropped.
            sound = chr(code).lower() if unicodedata.category(base) in ("Ll", "Lo", "Mc") else ""
        self[code] = sound
        return sound


def compute_sound_keys(forms: list[str]) -> list[str]:
    """Reduce each of `forms` to its sound classes, without length, voicing or diacritics."""
    table = _SoundTable({ord(_SEPARATOR): _SEPARATOR})
    text = _SEPARATOR.join(form.replace(_SEPARATOR, "") for form in forms).translate(table)
    return _REPEATED_SOUND.sub(r"\1", text).split(_SEPARATOR) if forms else []


def count_respellings(database: duckdb.DuckDBPyConnection, senses_query: str) -> pa.Table:
    """Count, per `language`, the `respellings`: forms that resemble another for the same synset.

    `senses_query` selects the columns language, synset and key.
    """
    forms = database.sql(
        f"SELECT DISTINCT language, hash(language, synset) AS slot, key FROM ({senses_query})"
    ).to_arrow_table()
    sounds = pa.array(compute_sound_keys(forms["key"].to_pylist()), pa.string())
    database.register("synonyms", forms.append_column("sounds", sounds))
    # DuckDB's edit distance counts bytes, so it applies to ASCII keys only.
    return database.sql(
        f"""SELECT language, count(*) AS respellings FROM synonyms a
        SEMI JOIN synonyms b ON a.slot = b.slot AND (a.sounds, a.key) > (b.sounds, b.key) AND (
            a.sounds = b.sounds AND a.sounds <> ''
            OR strlen(a.sounds || b.sounds) = length(a.sounds || b.sounds)
               AND greatest(length(a.sounds), length(b.sounds)) >= greatest(
                   {MIN_FUZZY_LENGTH}, {CHARACTERS_PER_EDIT} * levenshtein(a.sounds, b.sounds)))
        GROUP BY language"""
    ).to_arrow_table()
