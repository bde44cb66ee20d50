import pandas as pd
import pytest

from colexis import Project
from colexis.errors import InputError
from colexis.workspace import link_tree

FIELD = """gloss,fin,Village B
true,tosi,tuu
fly,kärpänen,lale
foot/leg,jalka,ae
to walk,kävellä,ae
"""


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("review")
    (directory / "field.csv").write_text(FIELD, encoding="utf-8")
    Project(directory / "project").ingest(directory / "field.csv")
    return directory / "project"


@pytest.fixture
def project(built_project, tmp_path):
    link_tree(built_project, tmp_path / "project")
    return Project(tmp_path / "project")


def apply_file_edit(project, transform):
    path = project.path / "review.csv"
    text = path.read_text(encoding="utf-8-sig")
    path.unlink()
    path.write_text(transform(text), encoding="utf-8")
    return project.review(apply=True).set_index("name")


def test_table_shows_each_match_and_names_the_language(project):
    assert project.review().set_index("name")["match"].to_dict() == {
        "fly": "",
        "foot/leg": "FOOT OR LEG",
        "to walk": "WALK",
        "true": "TRUE",
        "field-Village B": "",
        "field-fin": "finn1318 (Finnish)",
    }


def test_spreadsheet_round_trip_preserves_matches(project):
    def simulate_spreadsheet(text):
        text = text.replace(",true,TRUE,", ",TRUE,CORRECT (RIGHT),")
        return text.replace(",foot/leg,", ",01-Feb,").replace(",", ";")

    rows = apply_file_edit(project, simulate_spreadsheet)
    assert rows.loc[["true", "foot/leg"], "match"].tolist() == ["CORRECT (RIGHT)", "FOOT OR LEG"]
    assert "01-Feb" not in rows.index
    assert project.lexicon.lookup(["tosi"], "fin")["synset"].item() == "wn:00631391-a"


def test_added_row_is_used_or_else_reported(project, caplog):
    rows = apply_file_edit(
        project, lambda t: f"{t}language,Field,village b,Kalamang\nconcept,field,fli,FIRE\n"
    )
    assert rows.loc["field-Village B", "status"] == "edited"
    assert project.lexicon.varieties["family"].tolist() == ["West Bomberai", "Uralic"]
    assert "row 9: this edit is not used, as the project has no concept 'fli'" in caplog.text


@pytest.mark.parametrize(
    ("key", "match", "message"),
    [
        (("concept", "field", "fli"), "FIRE", "Nothing to edit"),
        (("language", "field", "field-fin"), "Tonga", "does not name one language.*Did you mean"),
        (("concept", "field", "fly"), "wn:99999999-n", "WordNet 3.0 has no synset"),
    ],
)
def test_invalid_edit_leaves_table_unchanged(project, key, match, message):
    before = project.review()
    with pytest.raises(InputError, match=message):
        project.review({key: match})
    assert project.review().equals(before)


def test_broad_concept_makes_inferred_edges_only_on_request(project, tmp_path):
    assert project.lexicon.sql("SELECT language FROM edges")["language"].item() == "field-Village B"
    project.export("inferred", tmp_path / "inferred.csv", language="Village B")
    rows = pd.read_csv(tmp_path / "inferred.csv")
    pairs = {frozenset(pair) for pair in rows[["source_label", "target_label"]].to_numpy()}
    assert {frozenset(pair.split()) for pair in ("foot leg", "foot walk", "leg walk")} <= pairs


def test_wrong_glottocode_in_lexibank_is_corrected_and_can_be_overruled(shared, tmp_path):
    project = Project(tmp_path)
    project.ingest(shared / "lexibank" / "baf2.zip")
    assert project.lexicon.varieties.dropna(subset="flag")["id"].tolist() == ["baf2-Ampari"]
    match = project.review().set_index("name").loc["baf2-Ampari", "match"]
    assert match == "ampa1238 (Ampari Dogon)"
    ampari = project.lexicon.varieties.set_index("id").loc["baf2-Ampari"]
    assert ampari[["family", "macroarea", "latitude"]].tolist() == ["Dogon", "Africa", 14.15]
    project.review({("language", "baf2", "baf2-Ampari"): "ampa1240"})
    ampari = project.lexicon.varieties.set_index("id").loc["baf2-Ampari"]
    assert ampari["family"] == "Austronesian"


def test_edit_applies_to_names_with_nfd_accents_and_double_spaces(tmp_path):
    # macOS gives files such names, and the review table is read in NFC.
    directory = tmp_path / "Wo\u0308rter  2024"
    directory.mkdir()
    forms = "ID,Language_ID,Parameter_ID,Form\n1,Mu\u0308  B,blorb,ka\n"
    (directory / "forms.csv").write_text(forms, encoding="utf-8")
    project = Project(tmp_path / "project")
    assert project.ingest(directory)["name"].tolist() == ["Wörter 2024"]
    rows = apply_file_edit(project, lambda text: text.replace("blorb,,", "blorb,WOOD,"))
    assert rows["status"].tolist() == ["edited", "unmatched"]
    apply_file_edit(project, lambda text: text.replace(" B,,", " B,finn1318,"))
    assert project.lexicon.varieties["glottocode"].tolist() == ["finn1318"]
