import pytest

from colexis import Project
from colexis.workspace import link_tree

#: Offset, lemmas, gloss and WordNet pointer of each synset.
NOUNS = [
    (1, "tree", "a tall plant with a trunk", "@ 9"),
    (2, "wood timber", "what trunks are made of", ""),
    (3, "wood forest", "land covered with trees", ""),
    (4, "fire", "the flames of something burning", ""),
    (5, "firewood", "fuel cut from trees", "@ 2"),
    (6, "apple_tree", "a tree that bears a round fruit", "@ 1"),
    (7, "heat", "a high temperature", "! 8"),
    (8, "cold", "a low temperature", "! 7"),
    (9, "plant", "a living thing that grows in soil", "~ 1"),
    (10, "temperature", "how hot something is", ""),
    (11, "dog", "an animal that barks", ""),
    (12, "hound dog", "a dog for hunting", "@ 11"),
    (13, "goose", "a large water bird", ""),
    (14, "bird", "an animal with feathers", ""),
    (15, "moon", "the body that circles the earth", ""),
]
VERBS = [(20, "dog follow", "go after", ""), (21, "fire shoot", "discharge a gun", "")]
WORDS = {
    "fin": {"puu": [1, 2, 5], "omenapuu": [6], "lämpö": [7, 10], "lintu": [13, 14], "kuu": [15]},
    "dan": {"træ": [1, 2], "brænde": [4, 5], "kulde": [8, 10], "hund": [11, 12]},
    "swe": {"trä": [1, 2]},
    "cmn": {"木": [1, 2], "火": [4, 7]},
    "yue": {"月": [15]},
}


def _format_synset_line(pos, number, words, gloss, pointer):
    lemmas = " ".join(f"{word} 0" for word in words.split())
    symbol, _, target = pointer.partition(" ")
    pointers = f"001 {symbol} {int(target):08} n 0000" if pointer else "000"
    return f"{number:08} 03 {pos} {len(words.split()):02x} {lemmas} {pointers} | {gloss}\n"


@pytest.fixture(scope="session")
def trained_project(tmp_path_factory):
    data_directory = tmp_path_factory.mktemp("project")
    for name, entries in {"noun": NOUNS, "verb": VERBS}.items():
        (data_directory / f"data.{name}").write_text(
            "".join(_format_synset_line(name[0], *entry) for entry in entries)
        )
    (data_directory / "noun.exc").write_text("geese goose\n")
    for language, words in WORDS.items():
        rows = [f"{n:08}-n\t{language}:lemma\t{word}\n" for word in words for n in words[word]]
        text = f"# Test\t{language}\t-\tCC0\n{''.join(rows)}"
        (data_directory / f"wn-data-{language}.tab").write_text(text, encoding="utf-8")
    project = Project(tmp_path_factory.mktemp("project") / "project")
    project.ingest(data_directory)
    for model in ("syn2vec", "weighted"):
        project.embed(model, dimensions=12)
    project.embed("enriched", dimensions=12, without=["glosses", "translation"])
    return project


@pytest.fixture
def project_copy(trained_project, tmp_path):
    """Seventeen synsets in six languages, with all three models trained and no encoder used."""
    link_tree(trained_project.path, tmp_path / "project")
    return Project(tmp_path / "project")
