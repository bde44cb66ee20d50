"""Readers for spreadsheet tables: wordlists and word pairs."""
