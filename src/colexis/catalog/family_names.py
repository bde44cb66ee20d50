"""Comparison of a source's family name, which may be traditional, with Glottolog's families."""

from difflib import SequenceMatcher

from colexis.catalog.glottolog import Glottolog, Languoid, fold_name

#: Glottolog's top-level families for the traditional names that it lacks or uses differently.
_FAMILIES_BY_NAMES = {
    "Finno-Ugric, Finno-Ugrian, Ugric, Fennic, Balto-Finnic, Finno-Permic": "Uralic",
    "Niger-Congo, Niger-Kordofanian": "Atlantic-Congo, Mande, Dogon, Ijoid, Kru, Heibanic, Rashad",
    "Bantu, Kwa, Atlantic, West Atlantic, Adamawa-Ubangi": "Atlantic-Congo",
    "Afro-Asiatic, Afrasian, Hamito-Semitic, Omotic": (
        "Afro-Asiatic, Ta-Ne-Omotic, South Omotic, Dizoid, Blue Nile Mao"
    ),
    "Altaic, Transeurasian": "Turkic, Mongolic-Khitan, Tungusic, Koreanic, Japonic",
    "Khoisan": "Khoe-Kwadi, Kxa, Tuu, Hadza, Sandawe",
    "Caucasian, North Caucasian": "Nakh-Daghestanian, Abkhaz-Adyge, Kartvelian",
    "Northeast Caucasian, East Caucasian": "Nakh-Daghestanian",
    "Northwest Caucasian, West Caucasian": "Abkhaz-Adyge",
    "South Caucasian": "Kartvelian",
    "Indo-Germanic, Indic, Baltic, Slavonic, Hellenic": "Indo-European",
    "Tibeto-Burman, Trans-Himalayan": "Sino-Tibetan",
    "Mon-Khmer": "Austroasiatic",
    "Kra-Dai, Kadai": "Tai-Kadai",
    "Miao-Yao": "Hmong-Mien",
    "Melanesian, Formosan": "Austronesian",
    "Na-Dene": "Athabaskan-Eyak-Tlingit",
    "Arawak, Maipurean": "Arawakan",
    "Tupi, Tupi-Guarani": "Tupian",
    "Macro-Je, Macro-Ge": "Nuclear-Macro-Je",
}
#: The macroareas of the traditional groups that Glottolog divides into many families.
_MACROAREAS_BY_NAMES = {
    "Papuan, Trans-New Guinea, Non-Austronesian": "Papunesia",
    "Nilo-Saharan, Eastern Sudanic, Sudanic, Kordofanian": "Africa",
    "Australian, Non-Pama-Nyungan": "Australia",
    "Amerind, Hokan, Penutian": "North America, South America",
    "Paleosiberian, Palaeo-Siberian": "Eurasia",
}
#: Families that those groups exclude, although they are spoken in the same macroarea.
_EXCLUDED_FROM_GROUPS = {"Austronesian", "Atlantic-Congo", "Afro-Asiatic", "Indo-European"}
_NO_CLASSIFICATION = {"isolate", "languageisolate", "unclassified", "unknown", "creole", "pidgin"}
#: The similarity from which a name is a variant of the family's, as Quechua is of Quechuan.
_MIN_SIMILARITY = 0.8


def _index_by_name(table: dict[str, str]) -> dict[str, set[str]]:
    return {
        fold_name(name): set(values.split(", "))
        for names, values in table.items()
        for name in names.split(", ")
    }


_FAMILIES, _MACROAREAS = _index_by_name(_FAMILIES_BY_NAMES), _index_by_name(_MACROAREAS_BY_NAMES)


def is_in_family(glottolog: Glottolog, language: Languoid, name: str) -> bool | None:
    """Return whether `language` is in the family or group `name`, or None if `name` is unknown."""
    key, family = fold_name(name), glottolog.get_family(language)
    families = glottolog.list_families(name) | _FAMILIES.get(key, set())
    if family in families or key in _NO_CLASSIFICATION:
        return True
    if key in _MACROAREAS:
        return language.macroarea in _MACROAREAS[key] and family not in _EXCLUDED_FROM_GROUPS
    if families:
        return False
    return SequenceMatcher(None, key, fold_name(family or "")).ratio() >= _MIN_SIMILARITY or None
