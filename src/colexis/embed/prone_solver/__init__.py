"""ProNE node embeddings of a SciPy sparse matrix."""
