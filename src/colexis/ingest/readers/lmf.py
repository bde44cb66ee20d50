"""Reader for WN-LMF wordnets, mapped to WordNet 3.0 through the interlingual index (ILI)."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from colexis import progress
from colexis.catalog import load_wordnet_synsets
from colexis.ingest import attribution, lemmas
from colexis.ingest.language_tags import resolve_language_tag
from colexis.ingest.reader import FormatMatch, ReadOptions
from colexis.ingest.readers.lmf_parser import Lexicon, LmfParser, Synset
from colexis.ingest.source import Source, build_table, slugify
from colexis.lexicon.dataset import Dataset


def detect_format(source: Source) -> FormatMatch | None:
    root = re.search(r"<(!DOCTYPE\s+)?LexicalResource\b", source.head)
    return FormatMatch() if root and source.head.lstrip().startswith("<") else None


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[Dataset]:
    """Yield a dataset for each lexicon. An extension uses its base if that is in `sources`."""
    lexicons = []
    with progress.track_task("Reading WN-LMF", len(sources)) as advance:
        for source in sources:
            lexicons += LmfParser(source).parse_lexicons()
            advance(1)
    synsets = load_wordnet_synsets()
    synsets_by_ili = dict(zip(synsets["ili"].tolist(), synsets["id"].tolist(), strict=True))
    by_id = {lexicon.id: lexicon for lexicon in lexicons}
    concepts = {lexicon: _map_synsets(lexicon, synsets_by_ili) for lexicon in lexicons}
    for lexicon in lexicons:
        chain = [lexicon]
        while (base := by_id.get(chain[-1].extends or "")) and base not in chain:
            chain.append(base)
        # IDs are document-wide, so a sense may reference a synset of another lexicon.
        siblings = [other for other in lexicons if other.source is lexicon.source]
        scope = list(dict.fromkeys(chain + siblings))
        visible_synsets = _merge(member.synsets for member in scope)
        yield _build_dataset(chain, visible_synsets, _merge(concepts[member] for member in scope))


def _merge[T](mappings: Iterable[Mapping[str, T]]) -> Mapping[str, T]:
    """Chain `mappings`, first value winning. A single mapping is returned as is, for speed."""
    first, *others = mappings
    return ChainMap(first, *others) if others else first  # type: ignore[arg-type]


def _build_dataset(
    chain: list[Lexicon], synsets: Mapping[str, Synset], concepts: Mapping[str, str]
) -> Dataset:
    """Return the dataset of the first lexicon in `chain`. The others are those that it extends."""
    lexicon = chain[0]
    language = resolve_language_tag(lexicon.language)
    if language is None:
        raise lexicon.source.create_error(
            f"the language of the lexicon {lexicon.id} is {lexicon.language!r}. "
            "Put a language tag there, such as en or abz."
        )
    entry_lemmas = _merge(member.lemmas for member in chain)
    dropped: Counter[str] = Counter()
    senses = []
    for sense in lexicon.senses:
        word = entry_lemmas.get(sense.entry) if sense.lemma is None else sense.lemma
        synset = synsets.get(sense.synset)
        if not sense.lexicalized or (synset and not synset.lexicalized):
            dropped["not lexicalized"] += 1
        elif word is not None and synset:
            senses.append((language, word, concepts[sense.synset], sense.count))
        elif base := chain[-1].extends:
            dropped[f"needs the lexicon {base}, ingested in the same command"] += 1
        else:
            missing = "its entry's <Lemma>" if synset else f"its synset {sense.synset!r}"
            raise lexicon.source.create_error(f"this sense lacks {missing}. Add it.", sense.row)
    raw_senses = build_table("senses", senses, "language form concept frequency")
    cleaned = lemmas.clean_senses(raw_senses, dropped)
    forms = [(language, form, entry_lemmas[e]) for e, form in lexicon.forms if e in entry_lemmas]
    # A node that all languages share is described in English only.
    synset_ids = [key for key in lexicon.synsets if language == "eng" or concepts[key][:3] != "wn:"]
    concept_ids = pa.array([concepts[key] for key in synset_ids], pa.string())
    labels = cleaned["form"].take(pc.index_in(concept_ids, cleaned["concept"])).to_pylist()
    concept_rows = [
        (concepts[key], label, synsets[key].pos or None, synsets[key].definition)
        for key, label in zip(synset_ids, labels, strict=True)
    ]
    relations = _extract_relations(chain, concepts)
    attributes = lexicon.attributes
    return Dataset(
        name=slugify(lexicon.id) or slugify(lexicon.source.path.stem),
        kind="wordnet",
        tables={
            "senses": cleaned,
            "varieties": build_table("varieties", [(language, language)], "id iso"),
            "concepts": build_table("concepts", concept_rows, "id label pos gloss"),
            "relations": build_table("relations", relations, "source relation target"),
            "inflections": build_table("inflections", forms, "language form lemma"),
        },
        title=f"{attributes.get('label', lexicon.id)} {attributes.get('version', '')}".strip(),
        licence=attributes.get("license") or attribution.read_licence(lexicon.source),
        citation=attributes.get("citation") or attribution.read_citation(lexicon.source),
        url=attributes.get("url", ""),
        origin=str(lexicon.source.display_path),
        dropped=dict(dropped),
    )


def _map_synsets(lexicon: Lexicon, synsets_by_ili: Mapping[str, str]) -> dict[str, str]:
    """Return the concept ID of each synset in `lexicon`."""

    def create_local_id(key: str, ili: str) -> str:
        # An index newer than WordNet 3.0 is still shared with other wordnets.
        return f"own:ili/{ili}" if re.fullmatch(r"i\d+", ili) else f"own:{lexicon.id}/{key}"

    return {
        key: synsets_by_ili.get(s.ili) or create_local_id(key, s.ili)
        for key, s in lexicon.synsets.items()
    }


def _extract_relations(chain: list[Lexicon], concepts: Mapping[str, str]) -> list[tuple[str, ...]]:
    """Return the relations of `chain[0]`, with sense endpoints mapped to their concepts."""
    if not chain[0].relations:
        return []
    synsets = {sense.id: sense.synset for member in chain for sense in member.senses}
    relations = (
        (source, relation, target)
        for source_id, relation, target_id in chain[0].relations
        if (source := concepts.get(synsets.get(source_id, source_id)))
        and (target := concepts.get(synsets.get(target_id, target_id)))
    )
    return list(dict.fromkeys(relations))
