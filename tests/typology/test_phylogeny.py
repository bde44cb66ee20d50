import numpy as np
import pytest

from colexis import ColexisError, Project
from colexis.catalog.tree import LanguageTree, TreeNode
from colexis.typology.phylogeny import flatten_lineages, get_lineages

LANGUAGES = ["stan1295", "dutc1256", "stan1290", "ital1282", "russ1263", "finn1318"]


def create_project(tmp_path, tree_name, tree_text):
    rows = [f"{code},{concept},{code}{concept}" for code in LANGUAGES for concept in ("SUN", "EAR")]
    (tmp_path / "words.csv").write_text("\n".join(["language,concept,form", *rows]))
    (tmp_path / tree_name).write_text(tree_text)
    project = Project(tmp_path / "project")
    project.ingest([tmp_path / "words.csv", tmp_path / tree_name])
    return project


def list_members(project, area):
    return set(project.states("SUN", "EAR", within=area)["language"])


def test_bundled_tree_has_the_subgroups_of_a_language():
    ids = [node.id for node in LanguageTree({}).get_lineage("fiji1243")]
    assert ids[:2] == ["aust1307", "mala1545"] and "ocea1241" in ids and ids[-1] == "fiji1243"


def test_newick_tree_replaces_glottolog_for_its_languages(tmp_path):
    text = "((German:1,Italian_ital1282:1)Alpine:4,(nld:2,'French':2)0.93:2);"
    project = create_project(tmp_path, "mine.nwk", text)
    assert list_members(project, "family:Alpine") == {"stan1295", "ital1282"}
    for area in ("family:Germanic", "family:germ1287", "Germanic"):
        assert list_members(project, area) == {"stan1295", "dutc1256"}
    tree = project.context.language_index.tree
    german, russian = tree.get_lineage("stan1295"), tree.get_lineage("russ1263")
    assert [(node.name, node.length) for node in german[-2:]] == [("Alpine", 2), ("German", 0.5)]
    assert tree.get_lineage("dutc1256")[-2].name is None
    assert german[0] == russian[0] == TreeNode("indo1319", "Indo-European")


def test_ingested_classification_moves_a_language_between_subgroups(tmp_path):
    text = "#NEXUS\nBEGIN TREES;\ntree a = [&R] (stan1290:1,dutc1256:1)germ1287:1;\nEND;\n"
    project = create_project(tmp_path, "classification.nex", text)
    assert list_members(project, "family:Germanic") == {"stan1295", "dutc1256", "stan1290"}


def test_nexus_translation_table_is_applied(tmp_path):
    text = "#NEXUS\nbegin trees;\ntranslate 1 deu, 2 fin, 3 rus;\ntree a = ((1,2)North,3);\nend;"
    project = create_project(tmp_path, "beast.trees", text)
    assert list_members(project, "family:North") == {"stan1295", "finn1318"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((deu,nld),fra;", "cannot be parsed"),
        ("(deu,nld);\n(deu,fra);", "'deu' occurs twice"),
        ("(deu:-1,nld:1);", "has the length '-1'"),
        ("(" * 5000 + "deu,nld" + ")" * 5000 + ";", "more than 200 levels"),
    ],
    ids=["brackets", "duplicate", "length", "depth"],
)
def test_invalid_tree_is_refused(tmp_path, text, message):
    with pytest.raises(ColexisError, match=f"mine.nwk.*{message}"):
        create_project(tmp_path, "mine.nwk", text)


def test_unclassified_language_joins_the_root_of_its_imputed_family():
    languages, families = ["stan1295", "village", "basq1248"], np.array([0, 0, 1])
    _, village, basque = get_lineages(LanguageTree({}), languages, families)
    assert [node.id for node in village] == ["indo1319", "village"]
    assert [node.id for node in basque] == ["basq1248"]


def test_flattening_merges_unary_nodes_and_undated_tips():
    lineages = [tuple(TreeNode(n, None) for n in path) for path in ("abcx", "abcy", "az", "i")]
    parents, lengths, nodes = flatten_lineages(lineages)
    assert (parents.tolist(), lengths[1], nodes.tolist()) == ([-1, 0, -1], 2, [1, 1, 0, 2])
