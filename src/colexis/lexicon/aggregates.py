"""Facts about aggregates: datasets, such as Lexibank 2, that republish other datasets."""

from colexis.lexicon.dataset_storage import StoredDataset

#: Format 1 stored no `source`. The ID of a variety of Lexibank 2 contains it.
SOURCE_IN_VARIETY_ID = r"^lexibank-analysed-([^-]+)-"
#: Datasets that republish the words of another.
ORIGINAL_SOURCES = {"idssegmented": "ids"}
#: Lexibank 2 states CC BY 4.0 for all its data, but these sources are CC BY-NC 4.0.
NON_COMMERCIAL_SOURCES = ("papuanvoices", "sawkatokaleya", "vanuatuvoices")


def get_licence(stored: StoredDataset) -> str:
    """Return the licence that `stored` states, with any non-commercial sources in it."""
    name, licence = stored.dataset.name, stored.dataset.licence
    sources = {variety.removeprefix(f"{name}-").partition("-")[0] for variety in stored.row_counts}
    if restricted := sorted(sources.intersection(NON_COMMERCIAL_SOURCES)):
        exception = f"{', '.join(restricted)}: CC BY-NC 4.0 (non-commercial)"
        return f"{licence}; {exception}" if licence else exception
    return licence
