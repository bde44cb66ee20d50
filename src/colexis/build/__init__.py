"""The pipeline from input files to a new generation of a project."""
