"""Synthetic data: meanings lie on a ring, and languages colexify nearby meanings."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group

from colexis import Project
from colexis.workspace import link_tree

MEANING_COUNT = 150
#: Largest first. The first six are Indo-European or Uralic, and the rest of four other families.
LANGUAGES = ["eng", "fin", "fra", "spa", "ita", "pol", "rus", "deu", "jpn", "eus", "tur", "ind"]
#: Words with HTML, formula and LaTeX metacharacters. Their pair's rating is an outlier.
UNSAFE_WORDS = {0: '<img src=x onerror="document.title=1">', 75: "=1+1 50%&#"}


def format_word(language, meaning):
    return (
        UNSAFE_WORDS.get(meaning, f"eng{meaning}") if language == "eng" else f"{language}{meaning}"
    )


def embed_on_ring(meanings):
    """Return vectors whose cosine falls with the distance on the ring."""
    angles = 2 * np.pi * np.outer(meanings, [1, 2, 3]) / MEANING_COUNT
    return np.hstack([np.cos(angles), np.sin(angles)])


def write_vectors(path, names, matrix):
    rows = [
        f"{name.replace(' ', '_')} {' '.join(map(str, vector))}\n"
        for name, vector in zip(names, matrix, strict=True)
    ]
    path.write_text(f"{len(rows)} {matrix.shape[1]}\n{''.join(rows)}", encoding="utf-8")


def write_wordnets(directory, rng):
    """Each word has its own meaning, and some have a neighbouring one too."""
    directory.mkdir()
    for index, language in enumerate(LANGUAGES):
        rows = [f"# Test\t{language}\t-\tCC0\n"]
        polysemous = rng.permutation(MEANING_COUNT)[: MEANING_COUNT - 8 * index - 20]
        # Finnish lacks every tenth word, so that methods differ in their coverage.
        for meaning in (
            meaning for meaning in range(MEANING_COUNT) if language != "fin" or meaning % 10 != 4
        ):
            neighbours = (
                [(meaning + rng.integers(1, 12)) % MEANING_COUNT] if meaning in polysemous else []
            )
            for synset in [meaning, *neighbours]:
                rows.append(
                    f"{synset + 1:08}-n\t{language}:lemma\t{format_word(language, meaning)}\n"
                )
        (directory / f"wn-data-{language}.tab").write_text("".join(rows), encoding="utf-8")


def write_multisimlex(directory, rng):
    """Write a benchmark of the words with even meanings, plus `UNSAFE_WORDS`."""
    (directory / "cross-lingual").mkdir(parents=True)
    first = 2 * rng.integers(MEANING_COUNT // 2, size=200)
    steps = rng.integers(1, 14, size=200)
    first, second = [0, *first], [75, *(first + 2 * steps) % MEANING_COUNT]
    table = pd.DataFrame({"ID": range(1, 202), "PoS": ["nouns", "verbs", "nouns"] * 67})
    scores = table[["ID"]].assign(ENG=[20, *(14 - steps)], FIN=[0, *(14 - steps)])
    for language in ("eng", "fin"):
        for side, meanings in ((1, first), (2, second)):
            table[f"{language.upper()} {side}"] = [
                format_word(language, meaning) for meaning in meanings
            ]
    table.to_csv(directory / "translation.csv", index=False)
    scores.to_csv(directory / "scores.csv", index=False)
    crosslingual = table[["ID", "ENG 1", "FIN 2", "PoS"]].set_axis(
        ["ID", "ENG", "FIN", "PoS"], axis=1
    )
    crosslingual.assign(score=scores["FIN"]).to_csv(
        directory / "cross-lingual/ENG-FIN.csv", index=False
    )
    return table, scores


@pytest.fixture(scope="session")
def synthetic(tmp_path_factory):
    """A project, a `data` directory of Multi-SimLex and vectors, and a file in ARES's format."""
    root, rng = tmp_path_factory.mktemp("world"), np.random.default_rng(0)
    write_wordnets(root / "wordnets", rng)
    words, scores = write_multisimlex(root / "data/multisimlex", rng)
    (root / "data/vectors").mkdir()
    meanings = np.arange(MEANING_COUNT)
    for language in ("eng", "fin"):
        matrix = embed_on_ring(meanings) @ ortho_group.rvs(6, random_state=rng)
        matrix += 0.2 * rng.normal(size=matrix.shape)
        names = [format_word(language, meaning) for meaning in meanings]
        write_vectors(root / f"data/vectors/planted.{language[:2]}.vec", names, matrix)
    write_vectors(
        root / "ares.txt",
        [f"wn:{meaning + 1:08}n" for meaning in meanings],
        embed_on_ring(meanings),
    )
    project = Project(root / "project")
    project.ingest(root / "wordnets")
    project.embed(dimensions=8)
    return SimpleNamespace(
        project=project,
        data=root / "data",
        ares=root / "ares.txt",
        words=words,
        scores=scores,
        unsafe_words=list(UNSAFE_WORDS.values()),
    )


@pytest.fixture
def project_copy(synthetic, tmp_path):
    """A writable copy of the synthetic project, without reports."""
    link_tree(synthetic.project.path, tmp_path / "project")
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def full_run(synthetic, tmp_path_factory):
    """One full run: its project, rows, output directory, and reports and tables by name."""
    root = tmp_path_factory.mktemp("run")
    link_tree(synthetic.project.path, root / "project")
    project = Project(root / "project")
    rows = project.reproduce(synthetic.data, ares=synthetic.ares, output=root / "output")
    reports = {report.name: report for report in project.reports()}
    tables = {
        f"{report.name}.{table.name}": table
        for report in reports.values()
        for table in report.tables
    }
    return SimpleNamespace(
        project=project, rows=rows, output=root / "output", reports=reports, tables=tables
    )
