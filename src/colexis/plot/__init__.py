"""Figures drawn with Matplotlib, from tables that the analyses return."""
