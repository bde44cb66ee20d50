// Which colexifications does one of two languages attest and the other not?
// The graph cannot tell whether the other has two words for the concepts or lacks a word for one.
// $language (language, default eng): a variety id.
// $language2 (language, default fra): the second variety id.
MATCH (s:Synset)-[e:COLEXIFIES]->(t:Synset)
WHERE e.language = $language OR e.language = $language2
// Internal IDs are grouped faster than nodes.
WITH id(s) AS source_key, id(t) AS target_key, count(*) AS variety_count,
     min(e.language) AS language, collect(e.forms) AS form_lists
WHERE variety_count = 1 AND $language <> $language2
UNWIND form_lists AS forms
MATCH (s:Synset)
WHERE id(s) = source_key
// Without this WITH, Ladybug may plan a cross product of the two ends.
WITH s.id AS source, s.label AS source_label, target_key, language, forms
MATCH (t:Synset)
WHERE id(t) = target_key
RETURN source, source_label, t.id AS target, t.label AS target_label, language, forms
ORDER BY source, target
