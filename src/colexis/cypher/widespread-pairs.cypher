// Which colexifications are found in the most families?
// $min_languages (number, default 2): the minimum number of languages that attest a pair.
// $limit (number, default 100): the maximum number of rows.
MATCH (n:Synset)
WITH n.max_families AS max_families
ORDER BY max_families DESC
LIMIT $limit
// Each of these synsets starts a pair in `bound` families or more, so no other pair is needed,
// unless those may have too few languages.
WITH min(max_families) AS bound
WITH CASE WHEN bound >= $min_languages THEN bound ELSE 0 END AS min_families
MATCH (s:Synset)-[e:COLEXIFIES]->(t:Synset)
WHERE s.max_families >= min_families
WITH id(s) AS source_key, id(t) AS target_key, min_families, collect(e.language) AS varieties
WHERE size(varieties) >= $min_languages AND size(varieties) >= min_families
UNWIND varieties AS variety
MATCH (l:Language)
WHERE l.id = variety
WITH source_key, target_key, count(DISTINCT l.counts_as) AS languages,
     count(DISTINCT l.family) AS families
WHERE languages >= $min_languages
MATCH (s:Synset)
WHERE id(s) = source_key
// Without this WITH, Ladybug may plan a cross product of the two ends.
WITH s.id AS source, s.label AS source_label, target_key, languages, families
MATCH (t:Synset)
WHERE id(t) = target_key
RETURN source, source_label, t.id AS target, t.label AS target_label, languages, families
ORDER BY families DESC, languages DESC, source, target
LIMIT $limit
