"""The experiments. Each is a function from an `ExperimentContext` to a `Report`."""
