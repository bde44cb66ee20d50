"""Citations and licences of a project's datasets, bundled tables and methods."""

import pandas as pd

from colexis.lexicon import Lexicon

_COLUMNS = ["name", "kind", "title", "licence", "citation", "url"]

#: Resources and methods that are cited for every project.
_BUILT_IN_CITATIONS = [
    (
        *("glottolog", "bundled", "Glottolog, as compiled by qwanqwa 1.2.1", "CC BY-SA 4.0"),
        "Hammarström, Harald, Robert Forkel, Martin Haspelmath and Sebastian Bank. "
        "Glottolog. Leipzig: Max Planck Institute for Evolutionary Anthropology.",
        "https://glottolog.org",
    ),
    (
        *("concepticon", "bundled", "Concepticon 3.4.0, as compiled by pysem", "CC BY 4.0"),
        "List, Johann-Mattis, and others (eds.). Concepticon: A Resource for the Linking of "
        "Concept Lists. Leipzig: Max Planck Institute for Evolutionary Anthropology.",
        "https://concepticon.clld.org",
    ),
    (
        *("wordnet", "bundled", "Princeton WordNet 3.0", "WordNet 3.0 licence"),
        "Fellbaum, Christiane (ed.). 1998. WordNet: An Electronic Lexical Database. MIT Press.",
        "https://wordnet.princeton.edu",
    ),
    (
        *("syn2vec", "method", "The colexification graph and its word vectors", ""),
        "Harvill, John, Roxana Girju and Mark Hasegawa-Johnson. 2022. Syn2Vec: Synset "
        "Colexification Graphs for Lexical Semantic Similarity. In Proceedings of NAACL 2022.",
        "",
    ),
    (
        *("partial", "method", "Affix and overlap colexifications", ""),
        "List, Johann-Mattis. 2023. Inference of Partial Colexifications from Multilingual "
        "Wordlists. Frontiers in Psychology 14, 1156540.",
        "",
    ),
    (
        *("prone", "method", "The graph embedding", ""),
        "Zhang, Jie, Yuxiao Dong, Yan Wang, Jie Tang and Ming Ding. 2019. ProNE: Fast and "
        "Scalable Network Representation Learning. In IJCAI 2019, 4278–4284.",
        "",
    ),
]


def list_citations(lexicon: Lexicon) -> pd.DataFrame:
    """Return one row per dataset of `lexicon`, per bundled table and per method."""
    datasets = lexicon.datasets[_COLUMNS].sort_values("name")
    rows = pd.concat(
        [datasets, pd.DataFrame(_BUILT_IN_CITATIONS, columns=_COLUMNS)], ignore_index=True
    )
    return rows.assign(
        title=rows["title"].where(rows["title"] != "", rows["name"]),
        licence=rows["licence"].mask(
            (rows["licence"] == "") & (rows["kind"] != "method"), "not stated"
        ),
    )


def format_references(rows: pd.DataFrame) -> str:
    """Format the `rows` of `list_citations` as paragraphs, which suit long references."""
    paragraphs = []
    for row in rows.itertuples():
        heading = row.name if row.title == row.name else f"{row.name}: {row.title}"
        lines = (heading, row.licence and f"Licence: {row.licence}", row.citation, row.url)
        paragraphs.append("".join(f"{line}\n" for line in lines if line))
    return "\n".join(paragraphs)
