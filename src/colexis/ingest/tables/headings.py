"""What a heading says about its column, in English, Spanish, French, Portuguese or Russian."""

import re
from functools import lru_cache
from unicodedata import combining, normalize

from colexis.ingest.tables.schema import Role


def split_heading(heading: str) -> list[str]:
    """Return the words of `heading`, without case, accents or digits."""
    letters = (char for char in normalize("NFKD", heading) if not combining(char))
    return re.findall(r"[^\W\d_]+", "".join(letters).casefold())


def _parse_names(names: str) -> list[str]:
    return ["".join(split_heading(name)) for name in names.split()]


#: The headings of each role, in order of preference.
_HEADINGS = {
    Role.LANGUAGE: """language languagename languages lang langname taxon taxa lengua lenguas
        idioma idiomas langue langues língua línguas язык языки идиом""",
    Role.VARIETY: """doculect doculects variety varieties varietyname dialect dialects lect
        variedad dialecto variété dialecte parler variedade dialeto диалект говор""",
    Role.LANGUAGE_ID: "languageid langid doculectid varietyid languagecode langcode",
    Role.GLOTTOCODE: "glottocode glottolog glottologid glottologcode глоттокод",
    Role.ISO: "iso iso639p3code isocode códigoiso codeiso",
    Role.FAMILY: "family languagefamily familia famille семья",
    Role.MACROAREA: "macroarea",
    Role.LATITUDE: "latitude lat latitud широта",
    Role.LONGITUDE: "longitude lon long lng longitud долгота",
    Role.CONCEPT: """concept concepts conceptname gloss glosses englishgloss glossenglish glossen
        meaning meanings concepto conceptos conceito conceitos glosa glosas glose gloses
        significado sens signification значение понятие концепт глосса parameter parametername
        concepticongloss sense translation traducción traduction tradução перевод parameterid""",
    Role.CONCEPTICON: "concepticonid concepticon",
    Role.SYNSET: "synset synsetid",
    Role.POS: """pos partofspeech wordclass lexicalcategory grammaticalcategory ps
        categoríagramatical clasedepalabra catégoriegrammaticale partiedudiscours classegramatical
        частьречи""",
    Role.FORM: """form forms word words ipa transcription counterpart lexeme value forma formas
        forme formes palabra palabras mot mots palavra palavras слово форма словоформа лексема
        transcripción transcrição транскрипция afi api мфа phonemic phonetic fonémica fonética
        phonétique phonologique reflex headword lemma lexema lema entry response orthography
        orthographic spelling ortografía orthographe орфография romanization romanisation
        transliteration singular sg singulier""",
    Role.SEGMENTS: "segments tokens segmentos сегменты",
    Role.LOAN: "loan loanword borrowed préstamo emprunt empréstimo заимствование",
    Role.SOURCE: """source sources src reference references ref refs fuente fuentes fonte fontes
        источник""",
    Role.IGNORE: """note notes comment comments remark remarks nota notas comentario comentarios
        observación observaciones observação observações obs commentaire commentaires remarque
        remarques примечание примечания комментарий комментарии definition definición définition
        definição description descripción example examples ejemplo exemple exemplo пример
        cognate cognates cognacy cog cogid cogids cogset cognateset cognado cognados cognat cognato
        когнат etymology etimología étymologie etymon этимология alignment morphemes borrowing
        category categoría catégorie категория class clase classe класс domain dominio domaine
        semantic semántico sémantique semanticfield subgroup branch country region
        speaker speakers consultant informant collector hablante informante locuteur informateur
        falante информант date fecha дата page pages página страница status check checked
        audio recording filename plural pl pluriel gender id ids number num nr número numéro номер
        swadesh rank total code score scores frame tone tones rhyme initial recorder transcriber
        analysis literally scientific scientificname latinname""",
}
_ROLES = {name: role for role, names in _HEADINGS.items() for name in _parse_names(names)}
_RANKS = {name: rank for rank, name in enumerate(_ROLES)}
#: Columns that name a variety only if the rows under each value form a wordlist of their own.
_LOCATION_HEADINGS = _parse_names(
    """village site location locality town community place aldea pueblo comunidad localidad lugar
    localité lieu aldeia comunidade localidade село деревня пункт"""
)
#: Words that do not change the role of a heading, as in `Original form`.
_MODIFIERS = _parse_names(
    """original master main basic standard practical broad narrow raw additional other extra
    elicited citation"""
)
#: Splits `NewCategory` and `speakercode`.
_WORD_BOUNDARY = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Za-z][a-z]{3})(?=(?:gloss|form|code|region|number|notes)$)"
)
_ENGLISH_NAMES = _parse_names("english eng en inglés anglais inglês английский")
#: The languages in which wordlists are commonly elicited and glossed.
_GLOSS_LANGUAGE_NAMES = _ENGLISH_NAMES + _parse_names(
    """spanish español castellano espagnol espanhol french français francés portuguese português
    russian русский chinese mandarin 中文 汉语 漢語 indonesian indonesia bahasaindonesia malay
    tokpisin bislama"""
)


@lru_cache(maxsize=2**14)
def _to_key(heading: str) -> str:
    key = "".join(split_heading(heading))
    stems = (key.removeprefix(modifier) for modifier in _MODIFIERS)
    return next((stem for stem in stems if _ROLES.get(stem) in (Role.FORM, Role.CONCEPT)), key)


def get_role(heading: str) -> Role | None:
    """Return the role that the whole of `heading` names, or None."""
    return _ROLES.get(_to_key(heading))


def get_rank(heading: str) -> int:
    """Return a sort key that puts the preferred heading of a role first."""
    is_modified = _to_key(heading) != "".join(split_heading(heading))
    return _RANKS.get(_to_key(heading), len(_RANKS)) + is_modified * len(_RANKS)


def get_qualifier_rank(heading: str) -> int:
    """Return a sort key that puts `Aro` before `Aro IPA`, and that before `Aro spelling`."""
    name, role = split_qualifier(heading)
    words = split_heading(_WORD_BOUNDARY.sub(" ", heading.replace(name, "", 1)))
    return min(map(get_rank, words), default=-1) if role else -1


def is_location_heading(heading: str) -> bool:
    return _to_key(heading) in _LOCATION_HEADINGS


def is_english_heading(heading: str) -> bool:
    return _to_key(heading) in _ENGLISH_NAMES


def is_gloss_language(heading: str) -> bool:
    return _to_key(heading) in _GLOSS_LANGUAGE_NAMES


def split_qualifier(heading: str) -> tuple[str, Role | None]:
    """Split a heading such as `Kalamang (IPA)` or `Spanish gloss` into a name and a role.

    The qualifier is the first or the last word. An annotation overrides any other role.
    """
    spaced = _WORD_BOUNDARY.sub(" ", heading)
    # A longer text in brackets describes the variety, as in `Hani (field notes 2008)`.
    words = re.findall(r"[^\W_]+", re.sub(r"[(\[][^()\[\]]* [^()\[\]]*[)\]]", "", spaced))
    roles = [(get_role(word), word) for word in (words[-1:] + words[:1] if words[1:] else [])]
    for expected in (Role.IGNORE, Role.SOURCE, Role.LOAN, Role.SEGMENTS, Role.CONCEPT, Role.FORM):
        for role, word in roles:
            if role is expected and not word[0].isdigit():  # `2pl` is a gloss.
                modifier = next((w for w in words[-2:-1] if _to_key(w) in _MODIFIERS), None)
                qualifier = rf"(?:{modifier}[\W_]*)?{word}" if modifier else word
                name, count = re.subn(rf"[(\[]?{qualifier}\.?[)\]]?$", "", heading)
                name = name if count else heading.replace(word, "", 1)
                return re.sub(r"\(\)|\[\]", "", name).strip(" _-:.,"), role
    return heading, None
