"""Print Markdown tables of the areal test's calibration and power, measured by simulation.

Run `python benchmarks/power.py`. The scenarios are in `colexis.typology.calibration`.
"""

import numpy as np
import pandas as pd

from colexis.catalog.coordinates import MACROAREAS
from colexis.typology.calibration import INHERITED_RATE, Simulator


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")
    print()


def compute_coverage(rows, true_effects):
    return ((rows["effect_low"] <= true_effects) & (true_effects <= rows["effect_high"])).mean()


def measure_calibration(simulator, rng):
    for name, rows in simulator.simulate_nulls(3000, rng):
        is_significant, estimates = rows["p_value"] < 0.05, rows.dropna(subset="effect")
        yield [
            name,
            f"{(rows['fisher'] < 0.05).mean():.1%}",
            f"{is_significant.mean():.1%}",
            f"{(rows['p_value'] < 0.001).mean():.2%}",
            f"{is_significant.groupby(rows['area']).mean().max():.1%}",
            f"{compute_coverage(estimates, 0):.1%}" if len(estimates) else "no interval",
        ]


def measure_power(simulator, shares, rng, pair_count=500):
    for area in simulator.parse_areas([*MACROAREAS, "Mesoamerica", "Mainland Southeast Asia"]):
        reports = [simulator.simulate_borrowing(area, share, pair_count, rng) for share in shares]
        cells = [
            f"{(rows['p_value'] < 0.05).mean():.0%} / {(rows['p_value'] < 0.001).mean():.0%}"
            for rows in reports
        ]
        true_effects = np.repeat(shares, pair_count) * (1 - INHERITED_RATE)
        coverage = compute_coverage(pd.concat(reports), true_effects)
        yield [f"{area.name} ({reports[0]['families'][0]})", *cells, f"{coverage:.1%}"]


def measure_false_discoveries(simulator, rng, run_count=100):
    for planted_count in (0, 10):
        for name in ("discover", "clusters"):
            results = [
                simulator.simulate_search(name, 100, planted_count, rng) for _ in range(run_count)
            ]
            false_rate = np.mean([rows["is_false"].sum() / max(len(rows), 1) for rows in results])
            true_count = sum(len(rows) - rows["is_false"].sum() for rows in results)
            power = f"{true_count / (run_count * planted_count):.0%}" if planted_count else ""
            yield [f"`{name}`", f"{planted_count} of 100", power, f"{false_rate:.1%}"]


def main():
    rng = np.random.default_rng(0)
    simulator = Simulator(2000, rng)
    print(f"{len(simulator.languages)} languages of {len(set(simulator.families))} families\n")
    levels = ["Fisher, p < .05", "p < .05", "p < .001", "Worst area, p < .05"]
    header = ["No areal effect", *levels, "Interval holds 0"]
    print_table(header, measure_calibration(simulator, rng))
    shares = (0.05, 0.1, 0.2, 0.3, 0.5)
    header = ["Area (families)", *(f"{share:.0%}" for share in shares), "Interval holds the effect"]
    print_table(header, measure_power(simulator, shares, rng))
    header = ["Search", "Pairs planted", "Found at q < .05", "False-discovery rate"]
    print_table(header, measure_false_discoveries(simulator, np.random.default_rng(1)))


if __name__ == "__main__":
    main()
