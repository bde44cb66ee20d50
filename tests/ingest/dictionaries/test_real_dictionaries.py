import csv
import io
import re
import zipfile

import pytest


@pytest.mark.parametrize(("name", "min_agreement"), [("hdi", 0.99), ("kalamang", 0.95)])
def test_two_formats_give_nearly_the_same_edges(read_path, shared, name, min_agreement):
    published = read_path(shared / f"dictionaries/cldf/{name}.zip").edges
    toolbox = read_path(shared / f"dictionaries/toolbox/{name}.sfm").edges
    assert len(published) > 150
    assert len(published & toolbox) >= min_agreement * len(published)
    assert len(toolbox) < 1.2 * len(published)


def test_hdi_links_are_found_again_when_hidden(read_content, shared):
    with zipfile.ZipFile(shared / "dictionaries/cldf/hdi.zip") as archive:
        entries, senses = (
            list(csv.DictReader(io.StringIO(archive.read(f"hdi/cldf/{table}.csv").decode())))
            for table in ("entries", "senses")
        )
    headwords = {entry["ID"]: entry["Headword"] for entry in entries}
    expected = [
        (headwords[sense["Entry_ID"]], f"concepticon:{sense['Concepticon_ID']}")
        for sense in senses
        if sense["Concepticon_ID"]
    ]
    text = (shared / "dictionaries/toolbox/hdi.sfm").read_text(encoding="utf-8")
    links = read_content("hdi.sfm", re.sub(r"\\zcom\d", r"\\nt", text)).accepted
    actual = set(zip(links["form"], links["concept"], strict=True))
    assert (len(expected), set(links["status"])) == (574, {"gloss"})
    assert sum(pair in actual for pair in expected) >= 0.85 * len(expected)
