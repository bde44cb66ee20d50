"""`python -m colexis` is the `colexis` command."""

from colexis.cli import main

if __name__ == "__main__":
    main()
