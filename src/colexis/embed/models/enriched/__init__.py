"""The enriched model: colexification, WordNet, and pretrained encoders where installed."""
