import tempfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from colexis import ingest


class ResultView:
    """An `IngestResult` with accessors that return sets of rows."""

    def __init__(self, result):
        self.datasets = {dataset.name: dataset for dataset in result.datasets}
        self.skipped = {Path(path).name: reason for path, reason in result.skipped}

    @property
    def dataset(self):
        [dataset] = self.datasets.values()
        return dataset

    def get_rows(self, table, columns, name=None):
        rows = (self.datasets[name] if name else self.dataset).tables[table]
        rows = pq.read_table(rows) if isinstance(rows, Path) else rows
        return set(zip(*(rows[column].to_pylist() for column in columns.split()), strict=True))

    def get_senses(self, name=None):
        return self.get_rows("senses", "language form concept", name)


@pytest.fixture(scope="session")
def read_sources(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")

    def read_paths(*paths, name=None):
        return ResultView(ingest.read_datasets(paths, Path(tempfile.mkdtemp(dir=scratch)), name))

    return read_paths


@pytest.fixture
def write_file(tmp_path):
    """Write text or bytes to a path under `tmp_path`."""

    def write_content(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_content


@pytest.fixture(scope="session")
def build_lmf():
    """Return a WN-LMF document of one lexicon, from the XML inside that."""

    def build_document(body, language="en", lexicon_id="test"):
        return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="{lexicon_id}" label="Test" language="{language}" email="" license="CC0" version="1">
{body}
</Lexicon>
</LexicalResource>
"""

    return build_document
