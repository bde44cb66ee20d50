"""The Streamlit dashboard. Its pages lay out what `colexis.Project` returns."""
