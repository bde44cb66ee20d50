"""The reports that `reproduce` writes, caches and skips."""

import json
import shutil
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

from colexis.errors import InputError
from colexis.reproduce.latex import render_latex
from colexis.reproduce.report import Table


def test_skipped_methods_have_a_remedy_and_no_score(full_run):
    skipped = full_run.rows[full_run.rows["status"] == "skipped"].set_index("subject")["remedy"]
    assert "--bert" in skipped["BERT and its fusions"]
    assert "PanLex" in skipped["eng"]
    text_table = full_run.tables["lsim.methods"].format_for_display().set_index("method")
    assert text_table.loc["BERT"].tolist() == ["not run", "", "", ""]
    assert "fastText" not in text_table.index


def test_a_report_records_its_data_settings_and_seed(full_run):
    record = full_run.reports["lsim"].record
    assert full_run.project.lexicon.stamp in record["data"]
    assert (record["seed"], record["settings"][:12]) == ("0", "8 dimensions")
    assert "planted.fi.vec" in record["vectors"]
    assert "BabelNet" in full_run.reports["lsim"].summary().note


def test_second_run_reuses_all_cached_reports(synthetic, full_run):
    second_rows = full_run.project.reproduce(synthetic.data, ares=synthetic.ares)
    assert set(second_rows["status"]) == {"reused", "skipped"}
    pd.testing.assert_frame_equal(
        second_rows.drop(columns="status"), full_run.rows.drop(columns="status")
    )


def test_changed_file_or_seed_invalidates_the_cache(synthetic, project_copy, tmp_path):
    vectors = shutil.copy(synthetic.data / "vectors/planted.en.vec", tmp_path)

    def get_statuses():
        directory = synthetic.data / "multisimlex"
        rows = project_copy.reproduce(
            directory, language="eng", vectors=vectors, only=["joined", "lexicon"]
        )
        return rows.groupby("report")["status"].first().tolist()

    assert get_statuses() == ["computed", "computed"]
    with open(vectors, "a") as file:  # noqa: PTH123
        file.write("more 1 1 1 1 1 1\n")
    assert get_statuses() == ["computed", "reused"]
    project_copy.embed(dimensions=8, seed=1)
    assert get_statuses() == ["computed", "computed"]


def test_stale_report_is_excluded_from_the_html_page(synthetic, project_copy, wordnet):
    project_copy.reproduce(synthetic.data, only="lexicon")
    project_copy.ingest(wordnet("swe", {"träd": [1, 2]}))
    assert [report.stamp == project_copy.lexicon.stamp for report in project_copy.reports()] == [
        False
    ]
    project_copy.reproduce(synthetic.data, only="universal")
    assert 'id="lexicon"' not in (project_copy.path / "reports/report.html").read_text(
        encoding="utf-8"
    )


def test_corrupt_reports_and_caches_are_recomputed(synthetic, project_copy):
    first = project_copy.reproduce(synthetic.data, only="joined")
    for path in [
        *project_copy.path.glob("reports/*.json"),
        *project_copy.path.glob("cache/reproduce/*"),
    ]:
        path.write_bytes(path.read_bytes()[:40])
    assert project_copy.reports() == []
    pd.testing.assert_frame_equal(project_copy.reproduce(synthetic.data, only="joined"), first)


def test_a_benchmark_of_unknown_words_or_an_absent_language_is_skipped(project_copy, tmp_path):
    (tmp_path / "sets").mkdir()
    for name in ("ENG.csv", "SWE.csv"):
        (tmp_path / "sets" / name).write_text("word1,word2,score\na,b,1\nc,d,2\ne,f,3\n")
    rows = project_copy.reproduce(tmp_path / "sets", only="lsim")
    assert set(rows["status"]) == {"skipped"}
    assert {"swe", "every method"} <= set(rows["subject"])


def test_mapping_is_skipped_if_vectors_cover_only_test_words(synthetic, project_copy, tmp_path):
    for path in (synthetic.data / "vectors").iterdir():
        even = path.read_text(encoding="utf-8").splitlines(keepends=True)[1::2]
        (tmp_path / path.name).write_text("".join(even), encoding="utf-8")
    rows = project_copy.reproduce(synthetic.data, vectors=tmp_path, only=["clsim", "joined"])
    skipped = rows.set_index("subject")["remedy"].dropna()
    assert list(skipped.index) == ["VecMap for eng-fin", "eng", "fin"]
    assert skipped.str.contains("larger vector file").all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "table9"}, "Unknown experiment `only='table9'`"),
        ({"output": "report.html"}, "report.html: .*(folder|directory)"),
        ({"vectors": "eng=absent.vec"}, "absent.vec: there is no such file"),
        ({"ares": "absent.txt"}, "absent.txt: there is no such file"),
        ({"language": "Finish"}, "Did you mean Finnish"),
    ],
)
def test_invalid_option_is_rejected_before_any_write(project_copy, options, message):
    with pytest.raises(InputError, match=message):
        project_copy.reproduce(**options)
    assert project_copy.reports() == []


def test_csv_files_keep_full_precision_and_escape_formulas(synthetic, full_run):
    written = pd.read_csv(full_run.output / "tables/lsim.coverage.csv")
    assert written["spearman"].tolist() == pytest.approx(
        full_run.tables["lsim.coverage"].rows["spearman"].tolist(), abs=1e-12
    )
    assert (
        pd.read_csv(full_run.output / "tables/lsim.worst.csv")["word2"][0]
        == f"'{synthetic.unsafe_words[1]}"
    )


def test_latex_escapes_words_and_stacks_intervals():
    rows = pd.DataFrame({"word": [r"[50%_\input{x}"], "rho": 0.5, "low": 0.4, "high": 0.6})
    line = (
        r"{[}50\%\_\textbackslash{}input\{x\} & \shortstack{0.500\\\scriptsize {[}0.400, 0.600{]}}"
    )
    assert line in render_latex(Table("t", "Title", rows))


def test_html_page_is_self_contained_and_escapes_words(synthetic, full_run, chromium, tmp_path):
    page_path = shutil.copy(full_run.output / "report.html", tmp_path)
    with chromium.new_page() as page:
        schemes = []
        page.on("request", lambda request: schemes.append(urlsplit(request.url).scheme))
        page.goto(f"file://{page_path}")
        assert [scheme for scheme in schemes if scheme != "data"] == ["file"]
        assert page.title() == "The papers' experiments"
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == sum(len(report.figures) for report in full_run.reports.values()) == 4
        assert min(widths) > 0
        link = page.get_by_role("link", name=synthetic.unsafe_words[0]).first.get_attribute("href")
        assert parse_qs(urlsplit(link).query) == {
            "word": synthetic.unsafe_words[:1],
            "language": ["eng"],
        }
        with page.expect_download() as download:
            page.get_by_role("link", name="lsim.methods.tex").click()
        latex = download.value.path().read_bytes()
    assert latex == (full_run.output / "tables/lsim.methods.tex").read_bytes()


def test_the_command_prints_the_findings_and_names_the_page(synthetic, full_run, cli):
    options = "--ares", synthetic.ares, "--project", full_run.project.path, "--format", "json"
    result = cli("reproduce", synthetic.data, *options)
    assert result.returncode == 0, result.stderr
    assert [row["subject"] for row in json.loads(result.stdout)] == full_run.rows[
        "subject"
    ].tolist()
    assert "report.html" in result.stderr


def test_another_benchmark_does_not_replace_a_report(synthetic, project_copy, tmp_path):
    project_copy.reproduce(synthetic.data, only="lsim")
    directory = project_copy.path / "reports"
    before = {path: path.read_bytes() for path in directory.rglob("*.*") if path.is_file()}
    words = project_copy.lexicon.sql("SELECT DISTINCT form FROM senses WHERE language = 'eng'")
    pairs = words.assign(word2=words["form"][::-1].to_numpy(), score=range(len(words)))
    pairs.rename(columns={"form": "word1"}).to_csv(tmp_path / "mine.csv", index=False)

    project_copy.reproduce(tmp_path / "mine.csv", language="eng", only="lsim")

    assert {path: path.read_bytes() for path in before} == before
    assert (directory / "benchmarks" / "mine" / "report.html").exists()
    benchmarks = [report.benchmark for report in project_copy.reports() if report.name == "lsim"]
    assert benchmarks == ["multisimlex", "mine"]
