"""Each command's row count and first rows on the starter data.

After an intended change of results, run these tests with COLEXIS_UPDATE_SNAPSHOTS=1 and read the
diff of `snapshots/`.
"""

import io
import os
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from colexis.cli import app

SNAPSHOT_DIRECTORY = Path(__file__).with_name("snapshots")
SNAPSHOT_ROW_COUNT = 12
#: Columns of prose or local paths, which are not results.
IGNORED_COLUMNS = ["note", "remark", "path", "description"]
COMMANDS = [
    "areal FIRE TREE",
    "areal SUN MOON --area 'North America' --by-dataset",
    "areas",
    "cite",
    "clusters",
    "colexifications Hausa",
    "communities TREE",
    "compare German French",
    "compare German --summary",
    "decompose BARK SKIN",
    "direction",
    "discover",
    "domain TREE WOOD FIRE FIREWOOD FOREST",
    "domain-agreement body --group Africa --group Papunesia --shuffles 19",
    "domains",
    "elicit Tauya",
    "evaluate",
    "expected Tauya",
    "explain tree wood --language eng --model syn2vec",
    "fetch --list",
    "neighbours tree --language English",
    "patterns TREE FIREWOOD FIRE --by area",
    "predict FIRE TREE",
    "profile Finnish",
    "query who-attests --param source=TREE --param target=WOOD",
    "rank",
    "related-pairs FIRE FIREWOOD --area Sahul",
    "semantic-map TREE WOOD FIREWOOD FOREST FIRE",
    "similar tree --language English --to Spanish --model syn2vec",
    "stability",
    "states EYE SEED --within Australia",
    "states SKIN BARK --relation affix",
]


def get_snapshot_name(command):
    return re.sub(r"\W+", "-", command.lower()).strip("-")


@pytest.mark.parametrize("command", COMMANDS, ids=get_snapshot_name)
def test_command_rows_match_snapshot(command, starter, monkeypatch):
    monkeypatch.setattr("colexis.project.Project", lambda path: starter)
    arguments = [*shlex.split(command), "--format", "csv"]
    output = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    rows = pd.read_csv(io.StringIO(output)).drop(columns=IGNORED_COLUMNS, errors="ignore")
    actual = rows.head(SNAPSHOT_ROW_COUNT).assign(total_row_count=len(rows))
    actual_csv = actual.to_csv(index=False, float_format="%.5g")

    path = SNAPSHOT_DIRECTORY / f"{get_snapshot_name(command)}.csv"
    if os.environ.get("COLEXIS_UPDATE_SNAPSHOTS"):
        path.write_text(actual_csv, encoding="utf-8")
    assert len(rows) > 0
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(actual_csv)), pd.read_csv(path), rtol=5e-3, atol=1e-9
    )
