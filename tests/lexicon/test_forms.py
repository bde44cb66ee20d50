"""Letter case, spellings, and the forms that are set aside."""

import pytest

from colexis import InputError, Project
from colexis.lexicon.letter_case import build_case_key, find_significant_capitals

UNRELATED = ["FISH", "SAND", "ROUND", "SQUEEZE", "MOTHER", "HOUSE", "TOMORROW", "SPEAK", "SWORD"]
KIN = [
    *("BROTHER", "SISTER", "OLDER BROTHER", "YOUNGER BROTHER", "OLDER SISTER", "YOUNGER SISTER"),
    *("COUSIN", "SIBLING", "RELATIVES", "FRIEND"),
]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture
def cldf(tmp_path):
    """Return a function that writes one variety's CLDF `rows`, which have `columns`."""

    def write_cldf(rows, columns="Parameter_ID,Form"):
        (tmp_path / "field").mkdir(exist_ok=True)
        lines = [f"{index},site,{row}\n" for index, row in enumerate(rows, 1)]
        content = f"ID,Language_ID,{columns}\n{''.join(lines)}"
        (tmp_path / "field" / "forms.csv").write_text(content, encoding="utf-8")
        return tmp_path / "field"

    return write_cldf


def read_edge_forms(project):
    return sorted(project.lexicon.sql("SELECT unnest(forms) AS form FROM edges")["form"])


def read_set_aside(project):
    return (
        project.review().query("status == 'set aside'").set_index("name")["flagged_for"].to_dict()
    )


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        ("Saq taN wEt", "Saq taN wEt"),
        ('Saq k"ux ha7al', 'Saq k"ux ha7al'),
        ("Pelu PELU taN wEt", "pelu pelu taN wEt"),
        ("Sonne Tag Nacht", "sonne tag nacht"),
        ("Sol Mar Pan Dios taN wEt Nu", "sol mar pan dios taN wEt Nu"),
        ("Dog McDonald MacDuff", "dog mcDonald macDuff"),
        ("Sun ma55 ta3", "sun ma55 ta3"),
        ("*Lei *aLi *sAu", "*Lei *aLi *sAu"),
    ],
)
def test_initial_capital_is_kept_only_if_the_transcription_uses_it(forms, expected):
    capitals = find_significant_capitals(forms.split(), form_count=50)
    assert " ".join(build_case_key(form, capitals) for form in forms.split()) == expected


def test_asjp_capitals_separate_words_and_look_up_finds_each(project, tmp_path):
    path = tmp_path / "case-folding.csv"
    path.write_text(
        "gloss,Site One\nhand,Pelu\narm,pelu\ntooth,taN\near,tan\ndog,wEt\nrain,wet\n"
        "leaf,Saq\nwhite,saq\n"
    )
    project.ingest(path)
    assert read_edge_forms(project) == ["pelu"]
    assert project.lexicon.lookup(["Saq", "saq"], "Site One")["form"].tolist() == ["Saq", "saq"]
    project.ingest(path, keep_case=False)
    assert read_edge_forms(project) == ["pelu", "saq", "tan", "wet"]


def test_pairs_that_depend_on_case_are_counted(project, tmp_path, caplog):
    path = tmp_path / "case.csv"
    path.write_text(
        "language,concept,form\nGerman,way,Weg\nGerman,away,weg\nGerman,arm,Arm\nGerman,poor,arm\n"
        "Sanskrit,hair,bAla\nSanskrit,strength,bala\n"
    )
    project.ingest(path)
    assert read_edge_forms(project) == ["arm", "weg"]
    assert project.info().query("section == 'check'")["count"].tolist() == [2]
    assert "depend on ignoring letter case" in caplog.text


def test_no_mayan_variety_of_panlex_colexifies_white_and_leaf(starter):
    assert "Mayan" in set(starter.lexicon.varieties["family"])
    assert "Mayan" not in set(starter.evidence("WHITE", "LEAF")["family"])


def test_each_concept_shows_its_own_spelling(project, tmp_path):
    path = tmp_path / "source-spelling.tsv"
    path.write_text(
        "DOCULECT\tCONCEPT\tFORM\tTOKENS\n"
        "Site One\thand\tphelu\tf e l u\nSite One\tarm\tfelu\tf e l u\n"
    )
    project.ingest(path)
    [row] = project.states("HAND", "ARM").itertuples()
    assert (list(row.forms_a), list(row.forms_b)) == (["phelu"], ["felu"])


def test_word_is_found_by_its_value_and_evidence_shows_it(project, cldf):
    rows = ["tree,arbre,aʁbʁ", "wood,bois,bwa", "forest,bois (m.),bwa", "dice,dés,de"]
    project.ingest(cldf(rows, "Parameter_ID,Value,Form"))
    senses = project.lexicon.lookup(["arbre", "aʁbʁ", "dés"], "field-site")
    assert senses["key"].tolist() == ["aʁbʁ", "aʁbʁ", "de"]
    [values] = project.evidence("WOOD", "FOREST")["source_values"]
    assert list(values) == ["bois", "bois (m.)"]


def test_project_of_only_truncated_forms_has_no_pair(project, cldf):
    rows = [f"verb{n},ku(stem{n}),ku,k u" for n in range(40)]
    project.ingest(cldf(rows, "Parameter_ID,Value,Form,Segments"))
    assert read_edge_forms(project) == []
    assert read_set_aside(project) == {
        "field-site: ku": "truncated from ku(stem0) | ku(stem1) | ku(stem10)"
    }


def test_truncated_senses_are_set_aside_and_whole_ones_stay(project, cldf):
    rows = [
        *("fire,k'i:p,k", "sand,k'ol,k"),
        *("fish,ma/jdy,ma", "house,ma/ta,ma", "egg,ma/nti,ma", "nose,ma/ak,ma"),
        *("stone,gata\u0303,gata", "rain,gata,gata"),
        *("hand,kan(i),kan", "arm,kan (pl.),kan"),
        *("tree,ta 'living',ta", 'wood,"ta,oro",ta'),
        *("moon,sela/ili,sela", "moon,sela/ili,ili", "month,sela,sela"),
    ]
    project.ingest(cldf(rows, "Parameter_ID,Value,Form"))
    assert read_edge_forms(project) == ["kan", "sela", "ta"]
    assert set(read_set_aside(project)) == {"field-site: gata", "field-site: k", "field-site: ma"}


def test_placeholder_is_set_aside_until_restored_and_kin_term_stays(project, cldf):
    rows = [f"{gloss},same" for gloss in UNRELATED] + [f"{gloss},ndugu" for gloss in KIN]
    project.ingest(cldf(rows))
    assert read_edge_forms(project) == ["ndugu"] * 45
    assert read_set_aside(project) == {
        "field-site: same": "9 concepts, where other words have up to 2"
    }
    key = ("form", "field", "field-site: same")
    review = project.review({key: "keep"})
    assert review.query("kind == 'form'")["status"].tolist() == ["edited"]
    project.ingest(cldf(rows))
    assert read_edge_forms(project).count("same") == 36
    project.review({key: ""})
    assert "same" not in read_edge_forms(project)
    with pytest.raises(InputError, match="Nothing to edit"):
        project.review({("form", "field", "field-site: other"): "keep"})
    with pytest.raises(InputError, match="Use 'keep'"):
        project.review({key: "FIRE"})


def test_polysemy_that_is_usual_in_its_variety_stays(project, cldf):
    rows = [f"{gloss},ma" for gloss in UNRELATED]
    rows += [f"{gloss},{form}" for form in ("ta", "ka", "pa") for gloss in KIN[:3]]
    project.ingest(cldf(rows))
    assert read_edge_forms(project).count("ma") == 36


def test_wordnet_keeps_a_polysemous_verb_and_loses_a_placeholder(project, wordnet):
    words = {f"word{n}": [n] for n in range(1, 200)}
    project.ingest(wordnet("eng", words | {"break": range(1, 76), "todo": range(300, 450)}))
    assert set(read_edge_forms(project)) == {"break"}
    assert list(read_set_aside(project)) == ["eng: todo"]


def test_variety_with_starred_forms_is_reconstructed(project, cldf):
    project.ingest(cldf(["hand,*lama", "arm,*lama", "tree,kʷresno"]))
    assert project.lexicon.varieties["reconstructed"].tolist() == [True]
    project.ingest(cldf(["hand,*lama", "arm,bra", "tree,kʷresno"]))
    assert project.lexicon.varieties["reconstructed"].tolist() == [False]


def test_explicit_loan_value_overrides_the_borrowing_table(project, cldf):
    directory = cldf(["world,ulimwengu,false", "sky,mbingu,", "sun,jua,"], "Parameter_ID,Form,Loan")
    (directory / "borrowings.csv").write_text("ID,Target_Form_ID\n1,1\n2,2\n")
    project.ingest(directory)
    assert project.lexicon.sql("SELECT form FROM senses WHERE loan")["form"].tolist() == ["mbingu"]


def test_cldf_without_metadata_may_have_a_very_long_cell(project, cldf):
    rows = [f"hand,pelu,{'A long note. ' * 11_000}", "arm,pelu,"]
    project.ingest(cldf(rows, "Parameter_ID,Form,Comment"))
    assert project.lexicon.sql("SELECT language FROM edges")["language"].tolist() == ["field-site"]
