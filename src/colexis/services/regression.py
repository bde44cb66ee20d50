"""The table for regression: its concept set, its model and its tables of norms."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from colexis.arguments import PathArgument, ensure_list
from colexis.errors import InputError
from colexis.filters import FilterOptions
from colexis.ingest.norms import read_norms
from colexis.progress import log
from colexis.services.context import ProjectContext
from colexis.services.domains import Domain, resolve_domain, warn_of_unattested_concepts
from colexis.typology.analyses import regression_table
from colexis.typology.concept_sets import MAX_CONCEPTS
from colexis.typology.sampling import LanguageSample


def build_regression_table(
    context: ProjectContext,
    domain: Domain | None,
    norms: PathArgument | Iterable[PathArgument] | None,
    model: str | None,
    filters: FilterOptions,
) -> pd.DataFrame:
    sample, paths = context.select_sample(filters), map(Path, ensure_list(norms or ()))
    tables = {path: _read_synset_norms(context, path.expanduser()) for path in paths}
    if domain:
        concept_ids = resolve_domain(context, domain)
        warn_of_unattested_concepts(sample, concept_ids)
    else:
        concept_ids = _select_default_concepts(sample)
    rows = regression_table.count_attested_pairs(sample, concept_ids)
    if rows.empty:
        raise InputError("No selected language has words for two of the concepts in `domain=`.")
    if model != "none":
        rows = regression_table.add_similarity(rows, context.models.get(model))
    for path, table in tables.items():
        rows = regression_table.add_norms(rows, table, re.sub(r"\W+", "_", path.stem.lower()))
        covered_count = table.index.isin(concept_ids).sum()
        log.info("%s has %d of the %d concepts.", path.name, covered_count, len(concept_ids))
    return rows


def _read_synset_norms(context: ProjectContext, path: Path) -> pd.DataFrame:
    norms, node_ids = read_norms(path), context.lexicon.concepts.get_node_ids()
    return norms.rename(index=lambda id: node_ids.get(id, id))


def _select_default_concepts(sample: LanguageSample) -> list[str]:
    rows = sample.query(
        """SELECT synset FROM attestations JOIN members USING (language)
        GROUP BY synset ORDER BY count(DISTINCT counts_as) DESC, synset"""
    )
    ids = [id for id in rows["synset"] if sample.concept_ids is None or id in sample.concept_ids]
    if len(ids) > MAX_CONCEPTS:
        message = "Using the %d best attested of %d concepts. Choose others with `domain=`."
        log.warning(message, MAX_CONCEPTS, len(ids))
    return ids[:MAX_CONCEPTS]
