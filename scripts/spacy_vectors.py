"""Write a spaCy model's static vectors as a .vec file that `colexis reproduce` can compare with.

    python scripts/spacy_vectors.py MODEL MULTISIMLEX DIRECTORY [--project DIR]

MODEL is a directory such as en_core_web_lg-3.8.0. The file, DIRECTORY/spaCy.en.vec, holds
the project's common words and those of Multi-SimLex. Install spaCy to run this script.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from spacy.vocab import Vocab

from colexis import Project
from colexis.embed.baselines.static import FREQUENT_WORDS
from colexis.evaluate import read_benchmarks
from colexis.export.vectors import write_word2vec


def select_common_words(project: Project, language: str) -> list[str]:
    """Return the words with most senses, since spaCy does not order its vectors by frequency."""
    words = project.lexicon.sql(
        """SELECT key FROM senses WHERE language = $variety AND key NOT LIKE '% %'
        GROUP BY key ORDER BY count(DISTINCT synset) DESC, key LIMIT $limit""",
        {"variety": project.lexicon.resolve_varieties(language)[0], "limit": FREQUENT_WORDS},
    )
    return words["key"].tolist()


def list_benchmark_words(multisimlex: Path, language: str) -> list[str]:
    """Return the tokens of the `multisimlex` pairs in `language`, original and lowercased."""
    (benchmark,) = read_benchmarks(multisimlex, language)
    text = " ".join([*benchmark.pairs["word1"], *benchmark.pairs["word2"]])
    return sorted({*text.split(), *text.lower().split()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "multisimlex", "directory"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--project", default="colexis-project")
    arguments = parser.parse_args()

    language = json.loads((arguments.model / "meta.json").read_bytes())["lang"]
    vocab = Vocab().from_disk(arguments.model / "vocab", exclude=["lookups"])
    words = select_common_words(Project(arguments.project), language)
    words += list_benchmark_words(arguments.multisimlex, language)
    words = [word for word in words if word.strip() and vocab.has_vector(word)]
    path = arguments.directory / f"spaCy.{language}.vec"
    count = write_word2vec([(words, np.array([vocab.get_vector(word) for word in words]))], path)
    print(f"Wrote {count:,} vectors to {path}.")


if __name__ == "__main__":
    main()
