"""List the concepts whose wordnet words disagree with the wordlists of the same language.

    python scripts/audit_concepts.py PROJECT synsets > synsets.tsv
    python scripts/audit_concepts.py PROJECT pairs > pairs.tsv

PROJECT needs wordnets and wordlists. `synsets` lists each synset that has a concept's wordlist word
in more languages than the concept's own synset has, for Wiktionary and for the other wordnets.
`pairs` lists the pairs of concepts that wordnets colexify far more often than wordlists do.

The rows are candidates, since real polysemy is listed too. Correct a concept's synset in
catalog/data/concepts.tsv, and a source's link in catalog/data/link_corrections.tsv.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

from colexis import Project

MIN_LANGUAGES = 5
MIN_RATE_DIFFERENCE = 0.4

WORDS_SQL = """words AS MATERIALIZED (
    SELECT DISTINCT counts_as, synset, loose, key, language, CASE
        WHEN dataset = 'omw-wikt' THEN 'wiktionary'
        WHEN list_contains($wordnets, dataset) THEN 'wordnets' ELSE 'wordlists' END AS origin
    FROM senses JOIN varieties ON id = language WHERE counts_as NOT NULL
), concepts AS (SELECT id AS synset, concepticon, label FROM synsets WHERE concepticon NOT NULL)"""

SYNSETS_SQL = f"""WITH {WORDS_SQL}, matches AS (
    SELECT listed.synset, linked.synset AS candidate, linked.origin,
           count(DISTINCT counts_as) AS languages
    FROM (FROM words SEMI JOIN concepts USING (synset) WHERE origin = 'wordlists') listed
    JOIN (FROM words WHERE origin <> 'wordlists') linked USING (counts_as, loose) GROUP BY ALL
)
SELECT concepticon, label, other.synset, other.origin, coalesce(own.languages, 0) AS own_languages,
       other.candidate, other.languages AS candidate_languages
FROM matches other JOIN concepts USING (synset)
LEFT JOIN matches own
    ON own.synset = other.synset AND own.candidate = other.synset AND own.origin = other.origin
WHERE other.languages >= {MIN_LANGUAGES} AND other.languages > coalesce(own.languages, 0)
ORDER BY candidate_languages - own_languages DESC, concepticon, other.candidate"""

PAIRS_SQL = f"""WITH {WORDS_SQL}, concept_words AS MATERIALIZED (
    SELECT DISTINCT language, key, synset, origin <> 'wordlists' AS is_wordnet
    FROM words SEMI JOIN concepts USING (synset)
), colexified AS (
    SELECT a.synset AS source, b.synset AS target, is_wordnet,
           count(DISTINCT language) AS colexifying
    FROM concept_words a JOIN concept_words b USING (language, key, is_wordnet)
    WHERE a.synset < b.synset GROUP BY ALL
), attested AS (
    SELECT synset, is_wordnet, list(DISTINCT language) AS languages FROM concept_words GROUP BY ALL
), counts AS MATERIALIZED (
    SELECT pair.source, pair.target, a.is_wordnet, coalesce(own.colexifying, 0) AS colexifying,
           len(list_intersect(a.languages, b.languages)) AS languages
    FROM (FROM colexified WHERE is_wordnet AND colexifying >= {MIN_LANGUAGES}) pair
    JOIN attested a ON a.synset = pair.source
    JOIN attested b ON b.synset = pair.target AND b.is_wordnet = a.is_wordnet
    LEFT JOIN colexified own
        ON (own.source, own.target, own.is_wordnet) = (pair.source, pair.target, a.is_wordnet)
)
SELECT source, a.label AS source_label, target, b.label AS target_label,
       net.colexifying AS wordnet_colexifying, net.languages AS wordnet_varieties,
       list.colexifying AS wordlist_colexifying, list.languages AS wordlist_varieties,
       round(net.colexifying / net.languages - list.colexifying / list.languages, 2) AS difference
FROM (FROM counts WHERE is_wordnet) net
JOIN (FROM counts WHERE NOT is_wordnet AND languages >= {MIN_LANGUAGES}) list USING (source, target)
JOIN concepts a ON a.synset = source JOIN concepts b ON b.synset = target
WHERE difference >= {MIN_RATE_DIFFERENCE} ORDER BY difference DESC, source, target"""

QUERIES = {"synsets": SYNSETS_SQL, "pairs": PAIRS_SQL}


def audit_concepts(project: Project, report: str) -> pd.DataFrame:
    """Return the rows of `report`, a key of `QUERIES`."""
    datasets = project.lexicon.datasets
    wordnets = datasets.loc[datasets["kind"] == "wordnet", "name"].tolist()
    return project.lexicon.sql(QUERIES[report], {"wordnets": wordnets})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("project", type=Path, help="a project with wordnets and wordlists")
    parser.add_argument("report", choices=QUERIES)
    arguments = parser.parse_args()
    rows = audit_concepts(Project(arguments.project), arguments.report)
    rows.to_csv(sys.stdout, sep="\t", index=False)


if __name__ == "__main__":
    main()
