"""Make the table of what `colexis fetch` downloads, from a directory of known good copies.

    python scripts/make_registry.py DATA_DIRECTORY

The directory is laid out like the cache, plus lexibank/index.tsv (each dataset's
repository, commit and licence), sources.tsv (the same for larger wordlists and dictionaries) and
clics4/lexibank.tsv (the sources of CLICS4, with their tags).
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

from colexis.ingest.fetch.checksums import compute_checksum
from colexis.ingest.fetch.registry import DEFAULT_SOURCES, REGISTRY_PATH, RemoteFile
from colexis.lexicon.aggregates import NON_COMMERCIAL_SOURCES

NLTK = ("nltk/nltk_data", "5db857e6f7df11eabb5e5665836db9ec8df07e28", "packages/corpora")
GLOTTOLOG = ("glottolog/glottolog-cldf", "b6d3ea20a1a305a94b1e8a1198943f26b7bd2756", "cldf")
CONCEPTICON = (
    "concepticon/concepticon-data",
    "918bc44e123952a6ab5733be36c2d463799c23b4",
    "concepticondata",
)
NORARE = (
    "concepticon/norare-data",
    "9010c67f6e1fefbdb1c0761b5dfd69f932e77441",
    "datasets/Vulic-2021-MultiSimLex/raw",
)
BABELBERT = ("umanlp/babelbert", "141cb24dfc1ddaa3c2ee9418837efcb5b64e821c", "datasets/multisimlex")
ATTRACT_REPEL = ("nmrksic/attract-repel", "0f1b9f9467b30f97d6bb596d3c819fc5ffed642a", "evaluation")

NON_COMMERCIAL = "non-commercial use only"
FILES = [
    ("omw-1.4 omw", "omw/omw-1.4.zip", NLTK, "open, each wordnet its own: see `colexis cite`"),
    ("extended-omw omw", "omw/extended_omw.zip", NLTK, "CC BY-SA 3.0 (Wiktionary), Unicode (CLDR)"),
    ("wordnet omw", "omw/wordnet.zip", NLTK, "WordNet 3.0 licence"),
    ("panlex", "panlex/panlex_swadesh.zip", NLTK, "CC0 1.0"),
    ("glottolog", "glottolog/languages.csv", GLOTTOLOG, "CC BY 4.0"),
    ("concepticon", "concepticon/concepticon.tsv", CONCEPTICON, "CC BY 4.0"),
    ("concepticon", "concepticon/conceptrelations.tsv", CONCEPTICON, "CC BY 4.0"),
    ("multisimlex", "multisimlex/translation.csv", NORARE, NON_COMMERCIAL),
    ("multisimlex", "multisimlex/scores.csv", NORARE, NON_COMMERCIAL),
]
MD5 = {
    "omw/omw-1.4.zip": "e2acd8d3aa9c7c3dca4d8d4d169a29b8",
    "omw/extended_omw.zip": "8cc3931b20fdc2a2fe1ed9d42567d51b",
    "omw/wordnet.zip": "b3f38606f626e54c6f060548546f71f0",
    "panlex/panlex_swadesh.zip": "66dd080f09ac17db3d31bb4d667d0794",
}
NON_COMMERCIAL_CC = "CC BY-NC 4.0 (non-commercial)"
WORDLISTS = [
    (f"ids {DEFAULT_SOURCES}", "wordlists/ids.zip", "CC BY 4.0"),
    (f"northeuralex {DEFAULT_SOURCES}", "wordlists/northeuralex.zip", "CC BY 4.0"),
    (
        "lexibank2 lexibank-analysed",
        "lexibank2/lexibank-analysed.zip",
        f"CC BY 4.0; {', '.join(NON_COMMERCIAL_SOURCES)}: {NON_COMMERCIAL_CC}",
    ),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    data_directory = parser.parse_args().data
    with REGISTRY_PATH.open("w", encoding="utf-8", newline="") as table:
        writer = csv.writer(table, delimiter="\t", lineterminator="\n")
        writer.writerows(
            [
                RemoteFile._fields,
                *generate_file_entries(data_directory),
                *generate_lexibank_entries(data_directory),
            ]
        )


def generate_file_entries(data_directory: Path) -> Iterator[RemoteFile]:
    entries = [(f"{names} {DEFAULT_SOURCES}", *rest) for names, *rest in FILES]
    for file in sorted(data_directory.glob("multisimlex/cross-lingual/*.csv")):
        entries.append(
            (
                "cross-lingual",
                file.relative_to(data_directory).as_posix(),
                BABELBERT,
                NON_COMMERCIAL,
            )
        )
    for file in sorted(data_directory.glob("similarity/simlex-*.txt")):
        path = file.relative_to(data_directory).as_posix()
        entries.append(("simlex", path, ATTRACT_REPEL, "none stated: cite its makers"))
    for names, path, (repository, commit, directory), licence in entries:
        file, sha256 = (
            f"{directory}/{Path(path).name}",
            compute_checksum(data_directory / path, is_cldf=False),
        )
        yield RemoteFile(names, path, repository, commit, file, sha256, MD5.get(path, ""), licence)


def generate_lexibank_entries(data_directory: Path) -> Iterator[RemoteFile]:
    current_names = set()
    for row in read_tsv(data_directory / "lexibank/index.tsv"):
        name, path = row["dataset"], f"lexibank/{row['dataset']}.zip"
        # An unqualified name means the version in CLICS4, so it must not select an older one.
        if row["older_than_clics4"] == "no":
            current_names.add(name)
        names = f"{name if name in current_names else f'{name}-older'} lexibank {DEFAULT_SOURCES}"
        sha256 = compute_checksum(data_directory / path, is_cldf=True)
        yield RemoteFile(
            names, path, row["repository"], row["commit"], "", sha256, "", row["licence"]
        )
    sources = {row["path"]: row for row in read_tsv(data_directory / "sources.tsv")}
    for names, path, licence in WORDLISTS:
        row, sha256 = sources[path], compute_checksum(data_directory / path, is_cldf=True)
        yield RemoteFile(names, path, row["repository"], row["commit"], "", sha256, "", licence)
    for path, row in sources.items():
        if path.startswith("dictionaries/cldf/"):
            names = f"{Path(path).stem} dictionaria"
            sha256 = compute_checksum(data_directory / path, is_cldf=True)
            yield RemoteFile(
                names, path, row["repository"], row["commit"], "", sha256, "", row["licence"]
            )
    pinned_names = {names.split()[0] for names, *_ in WORDLISTS}
    for row in read_tsv(data_directory / "clics4/lexibank.tsv"):
        name, tag = row["Dataset"], row["Version"]
        if name not in current_names:
            path, repository = f"lexibank/{name}-{tag}.zip", f"{row['Organization']}/{name}"
            licence = "stated in the dataset: see `colexis cite`"
            if name in NON_COMMERCIAL_SOURCES:
                licence = NON_COMMERCIAL_CC
            names = f"{name}-{tag}" if name in pinned_names else name
            yield RemoteFile(names, path, repository, tag, "", "", "", licence)


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


if __name__ == "__main__":
    main()
