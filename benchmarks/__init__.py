"""Times and peak memory of colexis, beside its peers. Run `python -m benchmarks --help`."""
