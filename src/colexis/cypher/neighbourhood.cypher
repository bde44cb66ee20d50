// What is a concept colexified with?
// $concepts (concepts, default TREE): a list of synset ids.
// $languages (languages, default all): a list of the variety ids to count; empty for all.
// $min_languages (number, default 1): the minimum number of languages that attest a pair.
// $min_families (number, default 0): the minimum number of families that attest a pair.
MATCH (s:Synset)
WHERE s.id IN $concepts
MATCH (s)-[e:COLEXIFIES]-(t:Synset)
WITH s.id AS source, s.label AS source_label, t.id AS target, t.label AS target_label,
     e.language AS variety
WHERE size($languages) = 0 OR variety IN $languages
MATCH (l:Language)
WHERE l.id = variety
WITH source, source_label, target, target_label, count(*) AS varieties,
     count(DISTINCT l.counts_as) AS languages, count(DISTINCT l.family) AS families
WHERE languages >= $min_languages AND families >= $min_families
RETURN source, source_label, target, target_label, languages, families, varieties
ORDER BY languages DESC, families DESC, source, target
