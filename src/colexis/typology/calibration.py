"""Simulated studies over Glottolog's families, for the error rates and power of the areal test."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.stats import hypergeom

from colexis.catalog import LanguageTable, bundled_tables
from colexis.catalog.coordinates import MACROAREAS
from colexis.geography.areas import AreaParser, load_bundled_areas
from colexis.stats.simulation import simulate_branch_traits, simulate_family_traits
from colexis.typology.analyses import clusters, discovery
from colexis.typology.areal_test import ArealTest, AreaMembership
from colexis.typology.pair_counts import SampleHierarchy, create_pair_counts

BASE_RATES = (0.02, 0.1, 0.3)
#: The rate of a planted pair before borrowing.
INHERITED_RATE = 0.05


class Simulator:
    """Simulates pairs in `size` Glottolog languages with a family and location, drawn by `rng`."""

    def __init__(self, size: int, rng: Generator) -> None:
        languoids = bundled_tables.read_bundled_table("languoids").to_pandas()
        codes = languoids.loc[languoids["level"] == "language", "glottocode"]
        rows = LanguageTable().describe(pd.DataFrame({"id": codes, "glottocode": codes}))
        rows = rows.dropna(subset=["family", "macroarea", "latitude"]).sample(
            size, random_state=rng
        )
        self.languages = rows.rename(columns={"id": "language"}).reset_index(drop=True)
        self.families = rows["family"].to_numpy()
        self.points = rows[["latitude", "longitude"]].to_numpy()

    def parse_areas(self, names: Iterable[str] = MACROAREAS) -> list[AreaMembership]:
        parser = AreaParser(self.languages, load_bundled_areas(), list)
        return [AreaMembership(name, parser.parse(name).membership.astype(int)) for name in names]

    def create_test(
        self, traits: np.ndarray, areas: list[AreaMembership], **columns: ArrayLike
    ) -> ArealTest:
        """Return the test of `traits` against `areas`. `columns` may set dataset and richness."""
        defaults = {"counts_as": self.languages["language"], "dataset": "one", "richness": 1.0}
        hierarchy = SampleHierarchy(pd.DataFrame(defaults | columns), self.languages)
        return ArealTest(hierarchy, create_pair_counts(np.ones_like(traits), traits), areas)

    def run_tests(
        self, traits: np.ndarray, areas: list[AreaMembership], **columns: ArrayLike
    ) -> pd.DataFrame:
        """Return the report of `create_test`, with Fisher's p-value over languages as `fisher`."""
        areal_test = self.create_test(traits, areas, **columns)
        rows = areal_test.create_report(areal_test.list_tests())
        totals = (rows[name] + rows[f"{name}_outside"] for name in ("languages", "colexifying"))
        return rows.assign(fisher=hypergeom.sf(rows["colexifying"] - 1, *totals, rows["languages"]))

    def simulate_nulls(self, pair_count: int, rng: Generator) -> Iterator[tuple[str, pd.DataFrame]]:
        """Yield the name and report of each scenario that has no areal effect."""
        rates, areas = np.resize(BASE_RATES, pair_count), self.parse_areas()
        for correlation in (0.2, 0.9):
            traits = simulate_family_traits(self.families, rates, rng, correlation)
            yield f"Families, likeness {correlation}", self.run_tests(traits, areas)
        traits = simulate_branch_traits(self.families, self.points, rates, rng)
        yield "Branches", self.run_tests(traits, areas)
        bundled_areas = self.parse_areas(load_bundled_areas())
        yield "Branches, bundled areas", self.run_tests(traits, bundled_areas)

        def run_enriched(
            area: AreaMembership, synonyms: np.ndarray, **columns: ArrayLike
        ) -> pd.DataFrame:
            # Each additional synonym is another chance to match the other concept's word.
            chance_matches = rng.random(traits.shape) < rates[:, None] * synonyms
            return self.run_tests(traits | chance_matches, [area], **columns)

        for name, share in (("mostly", 0.85), ("wholly", 1.0)):
            reports = []
            for area in areas:
                is_rich = rng.random(len(self.families)) < np.where(area.sides, share, 1 - share)
                dataset = np.where(is_rich, "rich", "poor")
                reports.append(run_enriched(area, 2 * is_rich, dataset=dataset))
            yield f"A rich dataset {name} inside", pd.concat(reports)
        language_indices, family_indices = (
            np.arange(len(self.families)),
            pd.factorize(self.families)[0],
        )
        for name, units in (("richer", language_indices), ("richer families", family_indices)):
            reports = []
            for area in areas:
                synonyms = rng.gamma(2, 1, units.max() + 1)[units] * np.where(
                    area.sides, 0.45, 0.25
                )
                reports.append(run_enriched(area, synonyms / 2, richness=1 + synonyms))
            yield f"One dataset, {name} inside", pd.concat(reports)

    def simulate_borrowing(
        self, area: AreaMembership, share: float, pair_count: int, rng: Generator
    ) -> pd.DataFrame:
        """Return the report of `pair_count` pairs borrowed by `share` of `area`'s languages."""
        rates = np.full(pair_count, INHERITED_RATE)
        traits = simulate_branch_traits(self.families, self.points, rates, rng)
        traits |= (rng.random(traits.shape) < share) & (area.sides == 1)
        return self.run_tests(traits, [area])

    def simulate_search(
        self,
        search: Literal["discover", "clusters"],
        pair_count: int,
        planted_count: int,
        rng: Generator,
    ) -> pd.DataFrame:
        """Return the rows of `search` with q < .05, and an `is_false` column.

        Each of the first `planted_count` pairs is borrowed by 30% of a random macroarea.
        `discover` searches the macroareas and the bundled areas, which overlap them.
        """
        rates, areas = np.resize(BASE_RATES, pair_count), self._named_areas
        traits = simulate_branch_traits(self.families, self.points, rates, rng)
        for pair, index in enumerate(rng.integers(len(MACROAREAS), size=planted_count)):
            traits[pair] |= (rng.random(len(self.families)) < 0.3) & (areas[index].sides == 1)
        areal_test = self.create_test(traits, areas)
        hierarchy, counts = areal_test.hierarchy, areal_test.variety_counts
        if search == "discover":
            rows = discovery.discover_pairs(hierarchy, counts, areas)
        else:
            rows = clusters.scan_pairs(hierarchy, counts)
        return rows.assign(is_false=rows["pair"] >= planted_count).query("q_value < 0.05")

    @cached_property
    def _named_areas(self) -> list[AreaMembership]:
        return self.parse_areas([*MACROAREAS, *load_bundled_areas()])
