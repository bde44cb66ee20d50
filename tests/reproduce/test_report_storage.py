import json

from colexis.reproduce.report import Report

FORMAT_1_REPORT = """{
    "name": "lsim", "title": "LSIM", "method": "Spearman", "caveat": "BabelNet", "stamp": "abc",
    "findings": [
        {"subject": "cross", "value": 0.5, "low": 0.4, "high": 0.6, "paper": "0.65", "verdict": ""}
    ],
    "tables": [{
        "name": "methods", "title": "Table 1", "note": "", "empty": "not run", "links": {},
        "rows": {"method": ["cross", "BERT"], "language": ["eng", "eng"], "pairs": [7, null]},
        "grid": ["method", "language", "pairs"]
    }],
    "figures": [{"name": "ranks", "title": "Figure 1", "svg": "<svg/>", "note": "Deciles"}],
    "skipped": [["BERT", "Give --bert."]],
    "record": {"seed": "0"}
}"""


def test_format_1_report_round_trips_with_the_same_keys(tmp_path):
    (tmp_path / "old.json").write_text(FORMAT_1_REPORT)
    report = Report.load(tmp_path / "old.json")
    assert (report.stamp, report.findings[0].low, report.figures[0].svg) == ("abc", 0.4, "<svg/>")
    assert report.tables[0].format_for_display()["eng"].tolist() == ["7", "not run"]
    report.save(tmp_path / "new.json")
    assert json.loads((tmp_path / "new.json").read_text()) == json.loads(FORMAT_1_REPORT)
