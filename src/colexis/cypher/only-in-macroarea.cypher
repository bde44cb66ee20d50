// Which colexifications are attested in one macroarea and nowhere else?
// A variety whose macroarea is not known counts as elsewhere. This is no statistical test: other
// languages may have no words for the two concepts.
// $macroarea (macroarea, default Eurasia): the macroarea's name.
// $min_languages (number, default 2): the minimum number of languages that attest a pair.
MATCH (s:Synset)-[e:COLEXIFIES]->(t:Synset)
// Internal IDs are grouped faster than nodes.
WITH id(s) AS source_key, id(t) AS target_key, collect(e.language) AS varieties
// Filters early: most pairs have a single variety.
WHERE size(varieties) >= $min_languages
UNWIND varieties AS variety
MATCH (l:Language)
WHERE l.id = variety
WITH source_key, target_key, max(CASE WHEN l.macroarea = $macroarea THEN 0 ELSE 1 END) AS outside,
     count(DISTINCT l.counts_as) AS languages, count(DISTINCT l.family) AS families
WHERE outside = 0 AND languages >= $min_languages
MATCH (s:Synset)
WHERE id(s) = source_key
// Without this WITH, Ladybug may plan a cross product of the two ends.
WITH s.id AS source, s.label AS source_label, target_key, languages, families
MATCH (t:Synset)
WHERE id(t) = target_key
RETURN source, source_label, t.id AS target, t.label AS target_label, languages, families
ORDER BY languages DESC, source, target
