"""Training, scores, reports and explanations, in a real browser."""

import os
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from colexis import Project

ENGLISH_WORDS = [f"{first}{second}word" for first in "bcdfgh" for second in "aeiou"]


@pytest.fixture
def chain_project(tmp_path, wordnet, project):
    """A project whose English words colexify a chain of 31 synsets, and whose Finnish has two."""
    ids = project.lexicon.sql("SELECT id FROM synsets WHERE id LIKE 'wn:%-n' ORDER BY id LIMIT 31")
    offsets = [int(id[3:11]) for id in ids["id"]]
    english = {word: offsets[index : index + 2] for index, word in enumerate(ENGLISH_WORDS)}
    finnish = {"omena": offsets[:1], "metsäomena": offsets[20:21]}
    chain = Project(tmp_path / "chain")
    chain.ingest(wordnet("eng", english), wordnet("fin", finnish))
    return chain


def test_training_survives_a_reload_and_then_explains_and_reports(server, project, open_tab):
    tab = open_tab(server, "/embeddings?word=forest&language=eng&model=syn2vec&to=fin")
    tab.expect_text("has not been trained yet")
    assert project.models.load_if_current("syn2vec") is None
    tab.click("Train it", "button")
    expect(tab.sidebar).to_contain_text("Training syn2vec")
    tab.page.reload()
    tab.get_table("nearest").get_by_role("link", name="metsä", exact=True).click()
    tab.expect_text("What joins forest and metsä")
    steps = project.explain("forest", "metsä", "eng", "fin", model="syn2vec")
    expect(tab.main.locator(".path")).to_have_count(steps["rank"].nunique())
    expect(tab.main.locator(".path").first).to_contain_text(steps["target_label"].iloc[0])

    panel = tab.sidebar.locator(".score")
    expect(panel).to_contain_text("of 999 pairs")
    score = project.evaluations().iloc[0]
    expect(panel).to_contain_text(f"{score['spearman']:.3f}")
    expect(panel).to_contain_text(f"{score['low']:.3f} to {score['high']:.3f}")
    tab.open_page("Evaluation")
    expect(tab.main.locator("img.report-figure")).to_be_visible()
    assert tab.download_rows("scores")["spearman"][0] == pytest.approx(score["spearman"])

    tab.navigate("/map?area=family:Uralic").wait_for_figure("map", "Uralic")
    tab.sidebar.get_by_role("button", name="Train on these languages").first.click()
    expect(tab.sidebar).to_contain_text("All the data gives")
    tab.page.reload()
    subset_scores = project.evaluate_part(within="family:Uralic").iloc[0]
    expect(panel.last).to_contain_text(f"{subset_scores['spearman']:.3f}these languages")


def test_uploaded_benchmark_is_run_and_rerun_when_stale(
    serve, chain_project, open_tab, wordnet, tmp_path
):
    # Without onnxruntime, `enriched` downloads no encoder.
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['onnxruntime'] = None")
    variables = {"PYTHONPATH": str(tmp_path), "COLEXIS_CACHE": str(tmp_path / "cache")}
    pairs = [f"{ENGLISH_WORDS[0]},{word},{30 - i}\n" for i, word in enumerate(ENGLISH_WORDS[1:])]
    content = f"word1,word2,score\n{''.join(pairs)}".encode()
    with serve(chain_project, env=os.environ | variables) as server:
        tab = open_tab(
            server, "/embeddings?word=omena&language=fin&other=metsäomena&model=enriched"
        )
        tab.click("Train it", "button")
        expect(tab.main.locator(".path").first).to_contain_text("Finnish: omena ~ metsäomena")
        expect(tab.sidebar.locator(".score")).to_contain_text("Too few pairs")

        tab.open_page("Evaluation")
        tab.main.get_by_role("button", name="Add a benchmark").click()
        file = {"name": "ratings.csv", "mimeType": "text/csv", "buffer": content}
        tab.page.locator("input[type=file]").set_input_files(file)
        add_button = tab.page.get_by_role("button", name="Add", exact=True)
        add_button.click()
        tab.expect_text("ratings.csv: no language is named in the header or file name. Use “Lang")
        tab.page.get_by_role("textbox", name="Language of the pairs").fill("English")
        add_button.click()
        expect(tab.page).to_have_url(re.compile("benchmark=ratings"))

        chain_project.reproduce(**chain_project.benchmarks.list_arguments()["ratings"], only="lsim")
        chain_project.ingest(wordnet("swe", {"träd": [13104059, 15098161]}))
        tab.navigate("/embeddings?word=omena&language=fin")
        tab.expect_text("The enriched model was trained before the data changed")
        tab.navigate("/evaluation?benchmark=ratings&report=lsim")
        tab.expect_text("Only 1 of 7 experiments have a report")
        assert not re.search(r"`|--\w|as published", tab.main.inner_text())
        expect(tab.get_table("lsim-methods-stale-0").locator("tr").last).to_contain_text("pairs29")
        stale_table = tab.download(tab.main.get_by_role("button", name="CSV").nth(1))
        assert pd.read_csv(stale_table)["stale"].all()
        page = tab.download(tab.main.get_by_role("button", name="Reports as HTML")).read_text()
        assert "Out of date: Similarity within a language" in page
        assert "Not run: inventory" in page

        tab.click("Rerun the experiments", "button")
        expect(tab.main.get_by_role("link", name="Joined", exact=True)).to_be_visible()
        expect(tab.main.get_by_role("link", name="LSIM", exact=True)).to_be_visible()
    lsim = chain_project.reports()[0]
    assert (lsim.benchmark, lsim.stamp) == ("ratings", chain_project.lexicon.stamp)
    assert [finding.paper for finding in lsim.findings if finding.paper] == []
