"""The commands, one module per section of `colexis --help`."""

from colexis.cli.commands import (  # noqa: F401
    areas,
    comparison,
    data,
    direction,
    discovery,
    domains,
    experiments,
    exports,
    graph,
    mixed_model,
    models,
    patterns,
    typology,
)
