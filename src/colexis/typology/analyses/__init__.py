"""Typological analyses, one module per research question."""
