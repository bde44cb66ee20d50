"""Named sets of concepts, and the analyses of one set."""

from collections.abc import Iterable

import pandas as pd

from colexis.arguments import ensure_list
from colexis.errors import InputError
from colexis.geography.areas import validate_name
from colexis.progress import log
from colexis.services.areas import Areas, resolve_memberships
from colexis.services.concepts import resolve_concept
from colexis.services.context import ProjectContext
from colexis.stats.permutation_kernel import INSIDE
from colexis.typology import concept_sets
from colexis.typology.analyses import domain_agreement, domains
from colexis.typology.analyses.comparison import resolve_language_group
from colexis.typology.analyses.semantic_map import SemanticMap, infer_semantic_map
from colexis.typology.areal_test import AreaMembership
from colexis.typology.sampling import LanguageSample

#: The name of a saved set or a semantic field, or several concepts.
type Domain = str | Iterable[str]
_MAX_LISTED_CONCEPTS = 8


def list_domains(context: ProjectContext) -> pd.DataFrame:
    domains_by_origin = {
        "saved": context.read_definitions("domains"),
        "semantic field": concept_sets.get_semantic_fields(context.lexicon),
    }
    rows = [
        (name, origin, len(synsets), synsets)
        for origin, definitions in domains_by_origin.items()
        for name, synsets in definitions.items()
    ]
    return pd.DataFrame(rows, columns=["name", "origin", "concepts", "synsets"])


def save_domain(context: ProjectContext, name: str, concepts: Domain) -> pd.DataFrame:
    synsets = resolve_domain(context, concepts)
    context.write_definition("domains", validate_name(name), synsets)
    labels = context.lexicon.get_labels(synsets)
    return pd.DataFrame({"synset": synsets, "label": [labels.get(synset) for synset in synsets]})


def resolve_domain(context: ProjectContext, concepts: Domain) -> list[str]:
    """Return the synset ids of a named domain, or of several concepts."""
    names, lexicon = ensure_list(concepts), context.lexicon
    if len(names) == 1:
        saved, fields = (
            context.read_definitions("domains"),
            concept_sets.get_semantic_fields(lexicon),
        )
        synsets = concept_sets.resolve_named_domain(names[0], saved, fields)
    else:
        names = concept_sets.validate_concepts(names)
        synsets = [resolve_concept(lexicon, name).id for name in names]
    return concept_sets.validate_concepts(synsets)


def build_networks(
    sample: LanguageSample,
    synsets: list[str],
    groups: Areas,
    by: str,
    wide: bool,
    seed: int,
    min_languages: int | None = None,
    include_chance: bool = False,
) -> pd.DataFrame:
    memberships = _resolve_groups(sample, synsets, groups, by, min_languages)
    if wide:
        return domains.tabulate_groups(sample, synsets, memberships, include_chance)
    return domains.build_group_networks(sample, synsets, memberships, seed, include_chance)


def count_coverage(sample: LanguageSample, synsets: list[str], groups: Areas) -> pd.DataFrame:
    has_data = domains.find_attesting_languages(sample, synsets)
    rows = [
        (group.name, (group.sides == INSIDE).sum(), has_data[group.sides == INSIDE].sum())
        for group in resolve_memberships(sample, groups or sample.language_index.macroareas)
    ]
    return pd.DataFrame(rows, columns=["group", "languages", "attesting"])


def compute_agreement(
    sample: LanguageSample,
    synsets: list[str],
    groups: Areas,
    by: str,
    shuffles: int | None,
    seed: int,
    min_languages: int | None,
    mantel: bool,
    include_chance: bool,
) -> pd.DataFrame:
    memberships = _resolve_groups(sample, synsets, groups, by, min_languages)
    tested_count = 0 if mantel else len(memberships)
    if shuffles is None:
        shuffles = domain_agreement.DEFAULT_SHUFFLES
        if by == "family" and not groups and tested_count > domains.MIN_FAMILY_COUNT:
            tested_count = domains.MIN_FAMILY_COUNT
            log.info(
                "Only the %d largest of %d families have p-values. Pass `shuffles=%d` for all.",
                *(tested_count, len(memberships), shuffles),
            )
    rows = domain_agreement.compute_agreement(
        sample, synsets, memberships, shuffles, tested_count, seed, include_chance
    )
    if mantel:
        return domain_agreement.correlate_with_distance(rows, seed)
    if len(memberships) >= domain_agreement.MIN_MANTEL_GROUPS:
        for test in domain_agreement.correlate_with_distance(rows, seed).dropna().itertuples():
            message = "Mantel test of %s against distance: r = %.2f, p = %.2g."
            log.info(message, test.measure, test.r, test.p_value)
    return rows


def warn_of_unattested_concepts(sample: LanguageSample, synsets: list[str]) -> None:
    """Log the `synsets` for which no language of `sample` has a word."""
    if unattested := domains.find_unattested_concepts(sample, synsets):
        lexicon = sample.language_index.lexicon
        glosses = lexicon.concepts.frame.set_index("synset")["gloss"].to_dict()
        names = lexicon.get_labels(unattested) | glosses
        labels = sorted((names.get(synset, synset) for synset in unattested), key=len)
        listed = ", ".join(sorted(labels[:_MAX_LISTED_CONCEPTS]))
        if len(labels) > _MAX_LISTED_CONCEPTS:
            listed += f" and {len(labels) - _MAX_LISTED_CONCEPTS} more"
        message = "No selected language has a word for %d of the %d concepts: %s."
        log.warning(message, len(unattested), len(synsets), listed)


def build_semantic_map(
    sample: LanguageSample,
    synsets: list[str],
    language: str | None,
    min_families: int,
    seed: int,
    include_chance: bool,
) -> SemanticMap:
    warn_of_unattested_concepts(sample, synsets)
    group = resolve_language_group(sample, language) if language else None
    return infer_semantic_map(sample, synsets, group, min_families, seed, include_chance)


def _resolve_groups(
    sample: LanguageSample, synsets: list[str], groups: Areas, by: str, min_languages: int | None
) -> list[AreaMembership]:
    if by not in ("area", "family"):
        raise InputError(f"`by={by!r}` is not valid. Choose area or family.")
    if min_languages is not None and (groups or by != "family" or min_languages < 1):
        raise InputError("`min_languages=` must be 1 or more, with `by='family'` and no `groups=`.")
    warn_of_unattested_concepts(sample, synsets)
    if not groups and by == "family":
        return domains.select_families(sample, synsets, min_languages)
    return resolve_memberships(sample, groups or sample.language_index.macroareas)
