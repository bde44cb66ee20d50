"""The languages of a lexicon: their metadata, their areas, and the selection of samples."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from colexis.cache import SingleFlightCache
from colexis.catalog.coordinates import MACROAREAS
from colexis.catalog.tree import LanguageTree
from colexis.errors import InputError
from colexis.filters import DataFilter
from colexis.geography.areas import WORLD, Area, AreaParser, is_area_expression, match_name
from colexis.geography.geojson import AreaArgument, to_area_definition
from colexis.lexicon import Lexicon
from colexis.typology.phylogeny import load_language_tree
from colexis.typology.sampling import LanguageSample
from colexis.typology.sources import assign_sources, recount_words

_METADATA_COLUMNS = ["name", "family", "macroarea", "latitude", "longitude"]


class LanguageIndex:
    """The metadata of all languages in `lexicon`, which is the same under every filter."""

    def __init__(self, lexicon: Lexicon, named_areas: Mapping[str, str]) -> None:
        self.lexicon = lexicon
        varieties = lexicon.varieties
        # Metadata comes from the language before its dialects, and from flagged varieties last.
        ranked = varieties.assign(
            unreliable=varieties["flag"].notna() | varieties["reconstructed"],
            dialect=varieties["glottocode"] != varieties["counts_as"],
        ).sort_values(["unreliable", "dialect", "concepts"], ascending=[True, True, False])
        languages = ranked.groupby("counts_as")[_METADATA_COLUMNS].first()
        # Prefer Glottolog's names: PanLex's Middle High German is "diutsch".
        names = lexicon.languages.glottolog.get_names(languages.index)
        languages["name"] = names.fillna(languages["name"])
        self.languages = languages.rename_axis("language").reset_index()
        self._row_of_variety = languages.index.get_indexer(varieties["counts_as"])
        self.named_areas = named_areas
        #: Glottolog's six macroareas, and any others in the user's tables.
        self.macroareas = sorted({*MACROAREAS, *self.languages["macroarea"].dropna()})
        self._parser = AreaParser(
            self.languages, named_areas, self._resolve_languages, lambda: self._subgroups
        )
        self._area_cache, self._sample_cache = SingleFlightCache(), SingleFlightCache()

    @cached_property
    def tree(self) -> LanguageTree:
        """Glottolog's tree, with the project's ingested trees applied."""
        return load_language_tree(self.lexicon)

    @cached_property
    def _language_by_id(self) -> dict[str, str]:
        ids, languages = (self.lexicon.varieties[name].tolist() for name in ("id", "counts_as"))
        return dict(zip(ids + languages, languages + languages, strict=True))

    @cached_property
    def _subgroups(self) -> dict[str, list[int]]:
        return self.tree.list_subgroups(self.languages["language"].tolist())

    def parse_area(self, area: AreaArgument) -> Area:
        """Parse `area`: a definition, or the path of a GeoJSON file."""
        text = to_area_definition(area)
        parsed = self._area_cache.get_or_compute(text, lambda: self._parser.parse(text))
        return parsed if isinstance(area, str) else replace(parsed, name=Path(area).stem)

    def is_area_name(self, text: str) -> bool:
        """Return whether `text` denotes an area rather than a language."""
        if match_name(text, [WORLD, *self.macroareas, *self.named_areas]):
            return True
        try:
            self.resolve_language(text)
        except InputError:
            if is_area_expression(text) or self._parser.is_family(text):
                return True
            raise
        return False

    def validate_definitions(self, definitions: Mapping[str, str]) -> None:
        """Raise `InputError` if any of the new area `definitions` cannot be parsed."""
        parser = replace(self._parser, named_areas={**self.named_areas, **definitions})
        for name in definitions:
            parser.parse(name)

    def resolve_language(self, text: str) -> str:
        """Return the counts_as id of the language whose name or code is `text`."""
        is_id = text in self._language_by_id
        return self._language_by_id[text if is_id else self.lexicon.resolve_varieties(text)[0]]

    def get_variety_ids(self, area: Area) -> list[str]:
        """Return the ids of the varieties inside `area`."""
        return self.lexicon.varieties["id"][area.inside[self._row_of_variety]].tolist()

    def select_sample(self, data_filter: DataFilter) -> LanguageSample:
        """Return the varieties that `data_filter` selects, cached by the filter."""
        # A GeoJSON file may have been edited since its path was last used.
        key = data_filter, *map(to_area_definition, data_filter.within)
        return self._sample_cache.get_or_compute(key, lambda: self._create_sample(data_filter))

    def select_variety_ids(self, data_filter: DataFilter) -> list[str] | None:
        """Return the ids of the varieties inside `data_filter.within`, or None if it is empty."""
        if not data_filter.within:
            return None
        inside = np.all([self.parse_area(area).inside for area in data_filter.within], axis=0)
        return self.lexicon.varieties["id"][inside[self._row_of_variety]].tolist()

    def _create_sample(self, data_filter: DataFilter) -> LanguageSample:
        lexicon = self.lexicon.select_evidence(data_filter)
        varieties = lexicon.varieties
        is_selected = data_filter.reconstructed | ~varieties["reconstructed"]
        is_selected &= ~varieties["misidentified"]
        if data_filter.within:
            is_selected &= varieties["id"].isin(self.select_variety_ids(data_filter))
        if not is_selected.any():
            raise InputError(f"No languages match {data_filter}. Remove or broaden a filter.")
        sizes = dict(zip(lexicon.datasets["name"], lexicon.datasets["varieties"], strict=True))
        varieties = assign_sources(recount_words(lexicon, varieties[is_selected]), sizes)
        return LanguageSample(self, lexicon, varieties, data_filter)

    def _resolve_languages(self, names: list[str]) -> list[str]:
        language_ids = []
        for name in names:
            try:
                language_ids.append(self.resolve_language(name))
            except InputError:
                # An area may list a Glottolog language that has no words in this lexicon.
                if not self.lexicon.languages.find(name):
                    raise
        return language_ids
