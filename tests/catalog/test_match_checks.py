"""Language matches that a wordlist's other data contradicts."""

import pandas as pd
import pytest

from colexis import Project
from colexis.catalog import LanguageTable
from colexis.catalog.match_checks import describe_wordlists

WEST_AFRICA = [{"name": name} for name in ("Hausa", "Wandala", "Bole", "Ngizim")]


def describe_last(*varieties):
    frame = pd.DataFrame([{"id": f"v{n}"} | row for n, row in enumerate(varieties)])
    row = describe_wordlists(LanguageTable(), frame, pd.Series("list", frame.index)).iloc[-1]
    return row.astype(object).where(row.notna(), None)


def test_homonym_on_another_continent_is_rejected_in_a_regional_survey():
    row = describe_last(*WEST_AFRICA, {"name": "English"}, {"name": "Mandara"})
    assert (row.glottocode, row.rejected_glottocode, row.misidentified) == (None, "mand1440", False)


@pytest.mark.parametrize(
    ("others", "name", "expected"),
    [
        (["English"], "Tauya", "tauy1241"),
        (["Wandala", "Finnish", "Warlpiri", "Kalaallisut"], "Tauya", "tauy1241"),
        (["Wandala", "Ngizim"], "Japanese", "nucl1643"),
    ],
)
def test_distant_language_is_not_flagged_without_evidence(others, name, expected):
    row = describe_last(*({"name": other} for other in others), {"name": name})
    assert (row.glottocode, row.flag) == (expected, None)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ({"name": "Makhuwa-Meetto", "glottocode": "maka1311"}, "makh1261"),
        ({"name": "Site", "glottocode": "maka1311", "iso": "mfi"}, "wand1278"),
        (
            {"name": "Ampari", "glottocode": "ampa1240", "family": "Dogon"}
            | {"latitude": 14.15, "longitude": -3.55},
            "ampa1238",
        ),
        (
            {"name": "Zinacantán Tzotzil", "glottocode": "tzot1264"}
            | {"latitude": 16.7, "longitude": -92.7},
            "tzot1259",
        ),
    ],
)
def test_wrong_glottocode_is_corrected_if_the_right_one_is_evident(source, expected):
    row = describe_last(*WEST_AFRICA, {"name": "Swahili"}, source)
    assert (row.glottocode, row.misidentified) == (expected, False)
    assert source["glottocode"] in row.flag


def test_other_classification_is_flagged_and_applied():
    row = describe_last({"name": "Klao", "glottocode": "klao1243", "family": "Atlantic-Congo"})
    assert (row.glottocode, row.flag) == ("klao1243", "klao1243 (Klao, Kru) is not Atlantic-Congo")


@pytest.mark.parametrize(
    ("name", "family", "expected"),
    [
        ("German", "Germanic", "stan1295"),
        ("Finnish", "Finno-Ugric", "finn1318"),
        ("Tauya", "Trans-New Guinea", "tauy1241"),
        ("Swahili", "Niger-Congo", "swah1253"),
        ("Hausa", "Afroasiatic", "haus1257"),
        ("Finnish", "Urálica", "finn1318"),
        ("Finnish", "Bantu", None),
        ("Mandara", "Tchadique", None),
        ("Mandara", "Papuan", None),
    ],
)
def test_traditional_family_name_confirms_or_contradicts_a_name(name, family, expected):
    assert describe_last({"name": name, "family": family}).glottocode == expected


def test_homonym_is_flagged_on_ingest(tmp_path, caplog):
    path = tmp_path / "language-name.csv"
    path.write_text("gloss,Hausa,Mandara,Bura\nhand,pelu,pilo,tsi\narm,pelu,pilo,bala\n")
    project = Project(tmp_path / "project")
    project.ingest(path)
    assert len(project.evidence("ARM", "HAND")) == 2
    assert "its name matches mand1440 (Mandara, Austronesian), far from" in caplog.text


def test_code_of_another_family_is_out_of_the_statistics_until_reviewed(tmp_path, caplog):
    path = tmp_path / "sites.csv"
    path.write_text(
        "language,concept,form,glottocode,family\nSite One,hand,pelu,east2326,Tai-Kadai\n"
        "Site One,arm,pelu,,\nSite Two,hand,pilo,nucl1201,\nSite Two,arm,tanek,,\n"
    )
    project = Project(tmp_path / "project")
    project.ingest(path)
    assert "east2326 (Salaca Livonian, Uralic) is not Tai-Kadai" in caplog.text
    assert project.lexicon.sql("SELECT unnest(forms) FROM edges").iat[0, 0] == "pelu"
    assert project.states("ARM", "HAND")["name"].tolist() == ["Site Two"]
    variety = project.lexicon.varieties.query("misidentified")["id"].item()
    project.review({("language", "sites", variety): "east2326"})
    assert len(project.states("ARM", "HAND")) == 2
