"""The experiments of the two papers, and the reports that hold their results."""
