"""Page components. The scripts that render them are in ../assets."""
