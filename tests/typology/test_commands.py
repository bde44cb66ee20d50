import io
import json
import shlex

import pandas as pd
import pytest
from typer.testing import CliRunner

from colexis.cli import app


@pytest.fixture
def run_command(starter, monkeypatch, tmp_path):
    """Run a command in this process, so that the starter's cached searches are reused."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("colexis.project.Project", lambda path: starter)

    def invoke(command_line):
        result = CliRunner().invoke(app, shlex.split(command_line), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


def test_areal_and_discover_keep_their_public_columns(run_command):
    rows = json.loads(run_command("areal SUN MOON --format json"))
    assert [row["area"] for row in rows if row["p_value"] < 0.01] == ["North America"]
    assert " ".join(rows[0]).startswith(
        "area languages colexifying rate_inside rate_outside p_value"
    )
    rows = pd.read_csv(io.StringIO(run_command("discover --format csv")))
    public_columns = (
        "source target source_label target_label area rate_inside rate_outside p_value q_value"
    )
    assert set(public_columns.split()) <= set(rows)
    assert len(rows) > 100


@pytest.mark.parametrize(
    ("command_line", "expected_text"),
    [
        ("areal FIRE TREE --area 'Sahul - family:Austronesian'", "Sahul - family:Austronesian"),
        ("areal FIRE TREE --by-dataset", "panlex"),
        ("states EYE SEED --within Australia", "colexifies"),
        ("related-pairs FIRE FIREWOOD --area Sahul", "tree"),
        ("discover", "Amazonia"),
        ("discover --by-dataset --max-q 0.001", "panlex"),
        ("clusters", "circle:"),
        ("rank --dataset panlex", "likely homonymy"),
        ("stability", "peripheral"),
        ("communities --min-families 10", "person"),
        ("compare Tauya", "≠"),
        ("compare Tauya --summary", "Biyom"),
        ("compare Australia Amazonia --dataset panlex", "q_value"),
        ("profile Finnish", "Uralic"),
        ("colexifications Hausa", "mutum"),
        ("expected Tauya --area Sahul --min-rate 0.02", "distinguishes"),
        ("elicit Tauya", "bark"),
        ("areas", "Mesoamerica"),
        ("domains", "Sense perception"),
        ("domain perception --by family", "Pama-Nyungan"),
        ("domain perception --long", "source_community"),
        ("domain-agreement body --group Africa --group Sahul --shuffles 5", "ari"),
        ("semantic-map TREE WOOD FOREST -l Russian --svg map.svg", "forest"),
    ],
)
def test_table_has_expected_text_and_fits_a_terminal(run_command, command_line, expected_text):
    lines = run_command(command_line).splitlines()
    assert expected_text in "\n".join(lines)
    assert len(lines) <= 52
    assert max(map(len, lines)) <= 135


def test_areal_subprocess_uses_a_saved_area(cli, toy_copy, tmp_path):
    ring = [[129, -19], [131, -19], [130, -23], [129, -19]]
    (tmp_path / "north.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    project = ["--project", toy_copy.path]
    assert cli("save-area", "North", tmp_path / "north.geojson", *project).returncode == 0
    within = ["--within", tmp_path / "north.geojson"]
    process = cli("areal", "TREE", "FIRE", "--area", "north", *within, "--format", "json", *project)
    [row] = json.loads(process.stdout)
    assert (row["area"], row["languages"], row["colexifying"]) == ("North", 3, 2)
    assert row["languages_outside"] == 0
