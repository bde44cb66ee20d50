"""A logistic mixed model of a binary trait over a tree, geography and sources, on arrays."""
