"""The manual's examples run, its links resolve, and its reference is current."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from colexis import Project
from colexis.cli import app
from colexis.workspace import link_tree

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
WALKTHROUGHS = ROOT / "docs/guide/walkthroughs"
GENERATED_PAGES = {ROOT / "docs/reference/commands.md", ROOT / "docs/reference/python.md"}


def format_page_path(page):
    return page.relative_to(ROOT).as_posix()


def extract_examples(page):
    """Return (language, code) for each `sh` and `python` block of `page`.

    `console` and `py` blocks need downloaded data or a server, and are not run.
    """
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


EXAMPLE_PAGES = [p for p in PAGES if extract_examples(p) and p.parent != WALKTHROUGHS]


def extract_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run_examples(examples, project, directory):
    """Run `examples` in order, beside a copy of `project`, and return what they print."""
    link_tree(project.path, directory / "colexis-project")
    program = ["import subprocess"] + [
        code if language == "python" else f"subprocess.run(['bash', '-ec', {code!r}], check=True)"
        for language, code in examples
    ]
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    process = subprocess.run(
        [sys.executable, "-c", "\n".join(program)],
        cwd=directory,
        env=os.environ | {"PATH": search_path},
        capture_output=True,
        encoding="utf-8",
    )
    assert process.returncode == 0, process.stderr[-3000:]
    return process.stdout


@pytest.mark.parametrize("page", EXAMPLE_PAGES, ids=format_page_path)
def test_page_examples_run_in_order(page, starter, tmp_path):
    starter.demo()
    run_examples(extract_examples(page), starter, tmp_path)


@pytest.fixture(scope="module")
def walkthrough_project(shared, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("walkthroughs") / "project")
    wordlists = [shared / "wordlists" / f"{name}.zip" for name in ("ids", "huntergatherer")]
    project.ingest(shared / "panlex", *wordlists)
    return project


@pytest.mark.xdist_group("walkthroughs")
class TestWalkthroughs:
    def test_fire_in_sahul(self, walkthrough_project, tmp_path):
        examples = extract_examples(WALKTHROUGHS / "fire-in-sahul.md")
        assert "[ira] lufi" in run_examples(examples, walkthrough_project, tmp_path)
        for relation in ("loose", "full"):
            row = walkthrough_project.areal("FIRE", "TREE", "Sahul", relation=relation).iloc[0]
            assert row["p_value"] < 0.01
        assert (round(row["rate_inside"], 2), row["rate_outside"] < 0.01) == (0.08, True)

    def test_body_parts(self, walkthrough_project, tmp_path):
        examples = extract_examples(WALKTHROUGHS / "body-parts.md")
        assert "20/35" in run_examples(examples, walkthrough_project, tmp_path)
        assert (tmp_path / "hand-arm.pdf").exists()

    def test_predictors_notebook(self, walkthrough_project, shared, tmp_path):
        shutil.copy(shared / "norare/Warriner-2013-AffectiveRatings.tsv", tmp_path)
        cells = json.loads((WALKTHROUGHS / "predictors.ipynb").read_bytes())["cells"]
        examples = [("python", "".join(c["source"])) for c in cells if c["cell_type"] == "code"]
        output = run_examples(examples, walkthrough_project, tmp_path)
        assert float(re.search(r"valence difference +(\S+)", output)[1]) < 0.7
        assert (tmp_path / "valence.pdf").exists()


@pytest.mark.parametrize("page", PAGES, ids=format_page_path)
def test_links_resolve_to_files_and_headings(page):
    broken_links = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        name, _, heading = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (heading and heading not in extract_anchors(target)):
            broken_links.append(link)
    assert broken_links == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [path for path in map(format_page_path, PAGES[1:]) if f"({path})" not in readme] == []


def test_the_reference_is_current():
    command = [sys.executable, ROOT / "scripts" / "make_reference.py", "--check"]
    process = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stdout + process.stderr


def test_every_command_has_a_help_example_and_is_mentioned_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES if page not in GENERATED_PAGES)
    commands = typer.main.get_command(app).commands
    assert [
        name for name in commands if f"Example: colexis {name}" not in commands[name].help
    ] == []
    assert [name for name in commands if not re.search(rf"(colexis |`){name}\b", manual)] == []
