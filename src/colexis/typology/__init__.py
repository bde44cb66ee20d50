"""Areal typology: the distribution of colexifications, controlled for descent and dataset."""
