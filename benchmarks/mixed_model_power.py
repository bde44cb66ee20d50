"""Error rates and power of both areal tests, on traits that the mixed model did not generate.

    python benchmarks/mixed_model_power.py austronesian|world|small TRAITS_PER_ROW
    python benchmarks/mixed_model_power.py search SEARCH_COUNT

`world` has 1,000 languages, and `small` 120.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from colexis.catalog.tree import LanguageTree
from colexis.geography.geometry import compute_distances
from colexis.stats.simulation import simulate_branch_traits, simulate_family_traits
from colexis.stats.tree_simulation import date_forest, resolve_polytomies, simulate_markov_traits
from colexis.typology.analyses.discovery import discover_pairs
from colexis.typology.areal_test import ArealTest, AreaMembership
from colexis.typology.calibration import BASE_RATES, INHERITED_RATE, Simulator
from colexis.typology.model_data import ModelData
from colexis.typology.pair_counts import SampleHierarchy, create_pair_counts
from colexis.typology.phylogenetic_test import create_test_type

CHANGE_RATES = (0.03, 0.1, 0.3)
WORLD_AREAS = ["Africa", "Australia", "Eurasia", "North America", "Papunesia", "South America"]
WORLD_AREAS += ["Sahul", "Mesoamerica", "Amazonia", "South Asia"]
SEARCH_RATES, SEARCH_SIZE, PLANTED_COUNT = (0.005, 0.02, 0.1), 400, 40
#: A patch is the languages nearest to one of this many random languages.
PATCH_COUNT = 200
rng = np.random.default_rng(2)

type Scenario = tuple[str, np.ndarray, dict[str, np.ndarray], np.ndarray]


def create_hierarchy(languages: pd.DataFrame, **columns: np.ndarray) -> SampleHierarchy:
    varieties = {"counts_as": languages["language"], "dataset": "one", "richness": 1.0} | columns
    return SampleHierarchy(pd.DataFrame(varieties), languages)


def simulate_scenarios(
    languages: pd.DataFrame, areas: list[AreaMembership], count: int, borrowed_share: float
) -> Iterator[Scenario]:
    """Yield a name, traits, the varieties' columns, and the area to test each trait against."""
    data = ModelData(create_hierarchy(languages), LanguageTree({}))
    forest, inside = (
        resolve_polytomies(data.forest, data.points),
        np.array([a.sides for a in areas]),
    )
    rates, changes = np.resize(BASE_RATES, count), rng.choice(CHANGE_RATES, count)
    tested = rng.integers(len(areas), size=count)
    yield "Real tree", simulate_markov_traits(forest, rates, changes, rng), {}, tested
    traits = simulate_markov_traits(date_forest(forest), rates, changes, rng)
    yield "Real tree, dated", traits, {}, tested
    points = languages[["latitude", "longitude"]].to_numpy()
    traits = simulate_branch_traits(languages["family"].to_numpy(), points, rates, rng)
    yield "Wrong tree", traits, {}, tested
    if languages["family"].nunique() > 1:
        traits = simulate_family_traits(languages["family"].to_numpy(), rates, rng, 0.9)
        yield "Families, likeness 0.9", traits, {}, tested
    traits = simulate_markov_traits(forest, rates, changes, rng)
    for area in range(len(areas)):
        is_rich = rng.random(len(languages)) < np.where(inside[area], 0.85, 0.15)
        rows = traits[tested == area]
        rows |= rng.random(rows.shape) < 2 * rates[tested == area, None] * is_rich
        yield "A rich source mostly inside", rows, {"dataset": is_rich}, tested[tested == area]
        synonyms = rng.gamma(2, 1, len(languages)) * np.where(inside[area], 0.45, 0.25)
        rows = traits[tested == area]
        rows |= rng.random(rows.shape) < rates[tested == area, None] * synonyms / 2
        yield "One source, richer inside", rows, {"richness": 1 + synonyms}, tested[tested == area]
    # Half of the languages come from one of 12 regional sources, each with its own error rate.
    regions = compute_distances(points, points[:12]).argmin(axis=0) + 1
    sources = regions * (rng.random(len(languages)) < 0.5)
    errors = rng.exponential(1, (count, 13))[:, sources] * rates[:, None]
    traits = simulate_markov_traits(forest, rates, changes, rng) | (
        rng.random(errors.shape) < errors
    )
    yield "Regional sources", traits, {"dataset": sources}, tested
    traits = simulate_markov_traits(forest, np.full(count, INHERITED_RATE), changes, rng)
    traits |= (rng.random(traits.shape) < borrowed_share) & (inside[tested] == 1)
    yield f"Borrowed by {borrowed_share:.0%} inside", traits, {}, tested


def print_table(
    title: str, languages: pd.DataFrame, areas: list[AreaMembership], count: int, share: float
) -> None:
    """Print each method's share of p < .05 and p < .001.

    Error rates are over the traits that the model tests, and power is over all traits.
    """
    results: dict[str, list[np.ndarray]] = {}
    for name, traits, columns, tested in simulate_scenarios(languages, areas, count, share):
        hierarchy = create_hierarchy(languages, **columns)
        counts = create_pair_counts(np.ones_like(traits), traits)
        tests = np.column_stack([np.arange(len(traits)), tested])
        model_type = create_test_type(ModelData(hierarchy, LanguageTree({})))
        reports = [
            t(hierarchy, counts, areas).create_report(tests) for t in (model_type, ArealTest)
        ]
        results.setdefault(name, []).append(np.array([rows["p_value"] for rows in reports]))
    print(f"\n{title}: {len(languages)} languages, {len(areas)} areas")
    for name, parts in results.items():
        p_values = np.hstack(parts)
        p_values = p_values[:, np.isfinite(p_values[0]) | name.startswith("Borrowed")]
        cells = [f"{(p < 0.05).mean():.1%} / {(p < 0.001).mean():.1%}" for p in p_values]
        print("", name, p_values.shape[1], *cells, "", sep=" | ", flush=True)


def print_searches(world: Simulator, search_count: int) -> None:
    """Print each method's power and false-discovery rate at q < .05, on the dated real tree."""
    hierarchy, areas = create_hierarchy(world.languages), world.parse_areas(WORLD_AREAS)
    data, inside = ModelData(hierarchy, LanguageTree({})), np.array([a.sides == 1 for a in areas])
    forest = date_forest(resolve_polytomies(data.forest, data.points))
    test_types = {"phylogenetic": create_test_type(data), "permutation": ArealTest}
    patches = compute_distances(world.points, world.points[:PATCH_COUNT]).argmin(axis=0)
    results = []
    for _ in range(search_count):
        rates, changes = np.resize(SEARCH_RATES, SEARCH_SIZE), rng.choice(CHANGE_RATES, SEARCH_SIZE)
        traits = simulate_markov_traits(forest, rates, changes, rng)
        planted = np.arange(PLANTED_COUNT) % len(areas)
        shares = rng.choice([0.05, 0.1, 0.2, 0.4], (PLANTED_COUNT, 1))
        # Half of each area's pairs are borrowed by single languages, and half by whole patches.
        is_patchy = np.arange(PLANTED_COUNT) // len(areas) % 2 == 1
        draws = rng.random(inside[planted].shape)
        draws[is_patchy] = draws[is_patchy][:, patches]
        traits[:PLANTED_COUNT] |= inside[planted] & (draws < shares)
        counts = create_pair_counts(np.ones_like(traits), traits)
        for name, test_type in test_types.items():
            pairs = discover_pairs(hierarchy, counts, areas, False, test_type).query(
                "q_value < 0.05"
            )
            is_found = np.isin(np.arange(PLANTED_COUNT), pairs["pair"])
            error_rate = (len(pairs) - is_found.sum()) / max(len(pairs), 1)
            powers = is_found[~is_patchy].mean(), is_found[is_patchy].mean()
            results.append((name, *powers, error_rate))
    rows = pd.DataFrame(results, columns=["method", "scattered", "patchy", "false_discovery_rate"])
    print(rows.groupby("method").agg(["mean", "sem"]).round(3))


def main() -> None:
    count = int(sys.argv[2])
    if sys.argv[1] == "search":
        return print_searches(Simulator(1000, rng), count)
    if sys.argv[1] in ("world", "small"):
        size, names, share = (
            (1000, WORLD_AREAS, 0.1) if sys.argv[1] == "world" else (120, WORLD_AREAS[:7], 0.4)
        )
        world = Simulator(size, rng)
        return print_table("World", world.languages, world.parse_areas(names), count, share)
    languages = Simulator(3000, rng).languages.query("family == 'Austronesian'")
    points = languages[["latitude", "longitude"]].to_numpy()
    radii = np.resize([500, 1000, 1500, 2000], 16)[:, None]
    circles = (compute_distances(points, points[-16:]) < radii).astype(int)
    areas = [AreaMembership(str(i), sides) for i, sides in enumerate(circles) if sides.sum() >= 15]
    print_table("Austronesian", languages.reset_index(drop=True), areas, count, 0.25)


if __name__ == "__main__":
    main()
