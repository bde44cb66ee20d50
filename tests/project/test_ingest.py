import json

import pytest

from colexis import InputError, Project

EDGES_QUERY = (
    "MATCH (a)-[e:COLEXIFIES]->(b) RETURN a.id, b.id, e.language, e.forms ORDER BY e.language"
)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a 'project' [é=1]")


def get_edge_counts(project):
    rows = project.query("edges-per-language")
    return {language: n for language, n in zip(rows["language"], rows["edges"], strict=True) if n}


def write_wordlist(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("language,concept,form\n" + "\n".join(rows), encoding="utf-8")
    return path


def test_reingesting_a_dataset_replaces_it(project, wordnet):
    project.ingest(wordnet("fin", {"puu": [1, 2, 3]}), wordnet("swe", {"trä": [1, 2]}))
    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    assert get_edge_counts(project) == {"fin": 1, "swe": 1}


def test_reingesting_identical_data_keeps_the_stamp(project, wordnet):
    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    stamp = project.lexicon.stamp
    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    assert project.lexicon.stamp == stamp


def test_same_file_name_with_other_languages_does_not_replace_a_dataset(project, tmp_path):
    project.ingest(
        write_wordlist(tmp_path / "a/words.csv", ["Finnish,tree,puu", "Finnish,wood,puu"])
    )
    other = write_wordlist(tmp_path / "b/words.csv", ["Welsh,tree,pren", "Welsh,wood,pren"])
    with pytest.raises(InputError, match="`name=`"):
        project.ingest(other)
    project.ingest(other, name="welsh")
    assert list(project.lexicon.datasets["name"]) == ["welsh", "words"]


def test_same_file_name_in_another_working_directory_is_another_dataset(
    project, tmp_path, monkeypatch
):
    monkeypatch.chdir(write_wordlist(tmp_path / "a/words.csv", ["Finnish,tree,puu"]).parent)
    project.ingest("words.csv")
    monkeypatch.chdir(write_wordlist(tmp_path / "b/words.csv", ["Welsh,tree,pren"]).parent)
    with pytest.raises(InputError, match="`name=`"):
        project.ingest("words.csv")


def test_a_replacement_is_announced(project, tmp_path, caplog):
    first = write_wordlist(tmp_path / "a/words.csv", ["Finnish,tree,puu"])
    project.ingest(first)
    with caplog.at_level("INFO", "colexis"):
        project.ingest(
            write_wordlist(tmp_path / "b/words.csv", ["Finnish,fire,tuli"]), name="words"
        )
    assert f"Replaced the dataset words, which came from {first}." in caplog.messages


def test_incremental_build_equals_full_rebuild(project, wordnet):
    project.ingest(wordnet("ita", {"legno": [1, 2]}, "one"), wordnet("fin", {"puu": [1, 2]}))
    [extra] = project.ingest(wordnet("ita", {"legno": [3]}, "two"))["name"]
    assert get_edge_counts(project) == {"ita": 3, "fin": 1}
    project.remove(extra)
    incremental_edges, stamp = project.query(cypher=EDGES_QUERY), project.lexicon.stamp
    project.rebuild()
    assert project.query(cypher=EDGES_QUERY).equals(incremental_edges)
    assert (project.lexicon.stamp, len(incremental_edges)) == (stamp, 2)


def test_the_last_dataset_can_be_removed(project, wordnet):
    project.remove(project.ingest(wordnet("fin", {"puu": [1, 2]}))["name"])
    assert project.info().set_index("name")["count"]["edges"] == 0


def test_a_bad_file_names_its_row_and_changes_nothing(project, wordnet, cli):
    bad = wordnet("swe", {"trä": [1, 2]})
    bad.write_text(bad.read_text("utf-8") + "oops\tswe:lemma\tved\n", "utf-8")
    failed = cli("ingest", bad, "--project", project.path)
    assert (failed.returncode, failed.stdout) == (2, "")
    assert f"{bad.name}, row 4" in failed.stderr
    assert not project.path.exists()

    project.ingest(wordnet("fin", {"puu": [1, 2]}))
    assert cli("ingest", bad, "--project", project.path).returncode == 2
    assert get_edge_counts(project) == {"fin": 1}


def test_rows_go_to_stdout_and_notes_to_stderr(project, wordnet, cli):
    result = cli(
        "ingest", wordnet("fin", {"puu": [1, 2]}), "--project", project.path, "--format", "json"
    )
    assert [row["senses"] for row in json.loads(result.stdout)] == [2]
    assert "Loading the graph" in result.stderr


def test_a_broad_concept_makes_edges_only_on_request_and_marks_them(project, tmp_path):
    project.ingest(
        write_wordlist(tmp_path / "w.csv", ["Russian,ARM OR HAND,ruka", "Russian,tree,derevo"])
    )
    query = "MATCH (a)-[e:INFERRED_COLEXIFIES]->(b) RETURN a.label AS a, b.label AS b"
    assert project.query(cypher=query).empty
    project.rebuild(inferred=True)
    project.ingest(
        write_wordlist(tmp_path / "v.csv", ["Polish,ARM OR HAND,ręka", "Polish,tree,drzewo"])
    )
    assert project.query(cypher=query).to_numpy().tolist() == [["arm", "hand"]] * 2
    assert get_edge_counts(project) == {}


def test_inferred_edges_follow_new_relations_between_concepts(project, tmp_path):
    project.ingest(write_wordlist(tmp_path / "w.csv", ["Russian,ARM OR HAND,ruka"]))
    project.rebuild(inferred=True)
    relations = tmp_path / "conceptrelations.tsv"
    rows = ["SOURCE,SOURCE_GLOSS,RELATION,TARGET,TARGET_GLOSS"] + [
        f"2121,ARM OR HAND,narrower,{part}" for part in ("1673,ARM", "1277,HAND", "1303,FINGER")
    ]
    relations.write_text("\n".join(rows).replace(",", "\t"))
    project.ingest(relations)
    assert len(project.query(cypher="MATCH ()-[e:INFERRED_COLEXIFIES]->() RETURN e.language")) == 3


def test_an_argument_that_is_not_utf8_is_named(project, cli):
    failed = cli("neighbours", "caf\udce9", "--language", "fra", "--project", project.path)
    assert (failed.returncode, failed.stderr[:27]) == (2, "Error: 'caf?' is not UTF-8.")


class TestReview:
    @pytest.fixture(autouse=True)
    def ingest_fieldwork(self, project, tmp_path):
        rows = ["Upriver,fire,uta", "Upriver,=burnable stuff,uta", "Upriver,water,mi"]
        self.wordlist_path = write_wordlist(tmp_path / "field.csv", rows)
        project.ingest(self.wordlist_path)
        self.review_path = project.path / "review.csv"

    def edit_review_file(self, old, new):
        text = self.review_path.read_text("utf-8-sig")
        assert old in text
        self.review_path.write_text(text.replace(old, new).replace(",", ";"), "utf-8")

    def test_unmatched_gloss_becomes_a_concept_of_its_own(self, project):
        assert project.review().set_index("name")["status"].to_dict() == {
            "=burnable stuff": "unmatched",
            "fire": "matched",
            "water": "matched",
            "field-Upriver": "unmatched",
        }
        [pair] = project.neighbours("uta", "Upriver")[["source", "target"]].to_numpy()
        assert "own:=burnable stuff" in pair

    def test_an_edit_is_applied_and_survives_a_new_ingest(self, project):
        self.edit_review_file("'=burnable stuff,,", "'=burnable stuff,firewood,")
        project.review(apply=True)
        project.ingest(self.wordlist_path)
        [pair] = project.neighbours("uta", "Upriver")[["source_label", "target_label"]].to_numpy()
        assert set(pair) == {"fire", "firewood"}

    def test_a_language_can_be_given_its_glottocode(self, project):
        project.review({("language", "field", "field-Upriver"): "Finnish"})
        assert project.lexicon.varieties[["name", "family"]].to_numpy().tolist() == [
            ["Upriver", "Uralic"]
        ]

    def test_the_concept_table_can_be_overridden(self, project):
        project.review({("synset", "", "WATER"): "wn:07935504-n"})
        assert list(project.lexicon.lookup(["mi"], "Upriver")["synset"]) == ["wn:07935504-n"]

    def test_an_edit_needs_its_rows_whole_key(self, project):
        with pytest.raises(InputError, match=r"\(kind, dataset, name\), not 'fire'"):
            project.review({"fire": "FIREWOOD"})

    def test_a_wrong_edit_names_its_row(self, project):
        self.edit_review_file("water,WATER,", "water,WATTER,")
        with pytest.raises(InputError, match=r"review.csv, row 4: 'WATTER'.*Did you mean WATER"):
            project.review(apply=True)
