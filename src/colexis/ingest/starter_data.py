"""The bundled starter data."""

from pathlib import Path

from colexis.lexicon.dataset import Dataset

STARTER_DIRECTORY = Path(__file__).parents[1] / "starter"


def load_starter_datasets() -> list[Dataset]:
    """Return the starter's datasets. Each is replaced by ingesting its full source."""
    return [Dataset.load(path.parent) for path in sorted(STARTER_DIRECTORY.glob("*/dataset.json"))]


def get_starter_pairs_path() -> Path:
    """Return the path of SimLex-999's English word pairs and scores."""
    return STARTER_DIRECTORY / "simlex999.tsv"
