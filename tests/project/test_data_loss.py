"""An ingest keeps other files' datasets and everything that the user entered in review.csv."""

import pytest

from colexis import InputError, Project
from colexis.build import pipeline
from colexis.preview import Preview, Upload

HEADER = "language,concept,form\n"


@pytest.fixture
def write_wordlist(tmp_path):
    def write_wordlist(name, rows):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(HEADER + rows)
        return path

    return write_wordlist


@pytest.fixture
def project(tmp_path, write_wordlist):
    project = Project(tmp_path / "project")
    project.ingest(write_wordlist("2023/wordlist.csv", "Tauya,hand,pelu\nTauya,arm,pelu\n"))
    return project


def read_forms(project):
    return sorted(project.lexicon.sql("SELECT DISTINCT form FROM senses")["form"])


def edit_review_file(project, old, new):
    path = project.path / "review.csv"
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def get_review_row(project, name):
    return tuple(project.review().set_index("name").loc[name, ["match", "status"]])


def test_file_of_the_same_name_replaces_a_dataset_only_on_request(project, write_wordlist):
    path = write_wordlist("2024/wordlist.csv", "Tauya,hand,ofo\nTauya,arm,ofo\n")
    with pytest.raises(InputError, match="lacks 2 of its senses"):
        project.ingest(path)
    project.ingest(path, name="2024")
    assert read_forms(project) == ["ofo", "pelu"]
    project.ingest(path, name="wordlist")
    assert read_forms(project) == ["ofo"]


def test_moved_and_extended_file_replaces_its_dataset(project, write_wordlist):
    rows = "Tauya,hand,pelu\nTauya,arm,pelu\nTauya,tree,ofo\n"
    project.ingest(write_wordlist("2024/wordlist.csv", rows))
    assert project.lexicon.datasets["senses"].tolist() == [3]


def test_edit_saved_during_an_ingest_is_kept_as_pending(project, write_wordlist, monkeypatch):
    build_lexicon = pipeline.build_lexicon

    def edit_and_build(*arguments):
        edit_review_file(project, "arm,ARM,", "arm,WING,")
        return build_lexicon(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "build_lexicon", edit_and_build)
        project.ingest(write_wordlist("more.csv", "Usan,tree,nam\n"))
    assert get_review_row(project, "tree") == ("TREE", "matched")
    assert get_review_row(project, "arm") == ("WING", "pending")
    project.review(apply=True)
    assert get_review_row(project, "arm") == ("WING", "edited")
    assert len(project.evidence("WING", "HAND")) == 1
    edit_review_file(project, "arm,WING,", "arm,ARM,")
    assert get_review_row(project, "arm") == ("ARM", "pending")


def test_column_added_to_the_review_file_survives_an_ingest(project, write_wordlist):
    edit_review_file(project, "flagged_for\r\n", "flagged_for,Checked by\r\n")
    edit_review_file(project, "arm,ARM,ARM,,,\r\n", "arm,ARM,ARM,,,,A. B.\r\n")
    project.ingest(write_wordlist("2023/wordlist.csv", "Tauya,arm,pelu\nTauya,tree,ofo\n"))
    lines = (project.path / "review.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[0].endswith(",flagged_for,Checked by")
    assert lines[1:3] == [
        "concept,wordlist,arm,ARM,ARM,,,,A. B.",
        "concept,wordlist,tree,TREE,TREE,,,,",
    ]


def test_saving_a_preview_keeps_an_unmatch(project):
    preview = Preview(Upload(project, "upload.csv", f"{HEADER}Usan,tree,nam\n".encode()))
    preview.apply_edits(
        {("concept", "upload", "tree"): "", ("language", "upload", "upload-Usan"): ""}
    )
    preview.save()
    preview.close()
    assert get_review_row(project, "tree") == ("", "edited")
    assert "own:tree" in set(project.lexicon.sql("FROM synsets")["id"])
    assert project.lexicon.varieties.set_index("id")["glottocode"].isna()["upload-Usan"]
