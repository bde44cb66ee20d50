"""Read each supported input format into a `Dataset`."""

from colexis.ingest.detection import IngestResult, read_datasets
from colexis.ingest.starter_data import get_starter_pairs_path, load_starter_datasets

__all__ = ["IngestResult", "get_starter_pairs_path", "load_starter_datasets", "read_datasets"]
