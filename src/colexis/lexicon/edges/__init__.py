"""Derivation of full, partial and inferred colexification edges."""
