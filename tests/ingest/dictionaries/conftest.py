import itertools
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from colexis.ingest import read_datasets
from colexis.ingest.linking.corrections import ACCEPTED_STATUSES
from colexis.lexicon.ingest_options import IngestOptions


class DictionaryTables:
    """The stored tables of one dictionary, as data frames."""

    def __init__(self, dataset):
        self.dataset = dataset
        self.links = pq.read_table(dataset.tables["links"]).to_pandas()
        self.translations = pq.read_table(dataset.tables["translations"]).to_pandas()
        self.accepted = self.links[self.links["status"].isin(ACCEPTED_STATUSES)]

    @property
    def labels(self):
        """The sorted labels of each headword's accepted concepts."""
        return {form: sorted(set(rows["label"])) for form, rows in self.accepted.groupby("form")}

    @property
    def edges(self):
        return {
            pair for labels in self.labels.values() for pair in itertools.combinations(labels, 2)
        }


@pytest.fixture
def read_path(tmp_path):
    def read(path, **options):
        scratch_directory = Path(tempfile.mkdtemp(dir=tmp_path))
        result = read_datasets([path], scratch_directory, None, IngestOptions(**options))
        assert result.skipped == []
        [dataset] = result.datasets
        return DictionaryTables(dataset)

    return read


@pytest.fixture
def read_content(tmp_path, read_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_path(path, **options)

    return read
