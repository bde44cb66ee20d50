// Which colexifications do two languages share?
// $language (language, default eng): a variety id.
// $language2 (language, default fra): the second variety id.
MATCH (s:Synset)-[e:COLEXIFIES]->(t:Synset)
WHERE e.language = $language OR e.language = $language2
// Internal IDs are grouped faster than nodes.
WITH id(s) AS source_key, id(t) AS target_key,
     collect(CASE WHEN e.language = $language THEN e.forms END) AS first_forms,
     collect(CASE WHEN e.language = $language2 THEN e.forms END) AS second_forms
UNWIND first_forms AS forms
UNWIND second_forms AS forms2
MATCH (s:Synset)
WHERE id(s) = source_key
// Without this WITH, Ladybug may plan a cross product of the two ends.
WITH s.id AS source, s.label AS source_label, target_key, forms, forms2
MATCH (t:Synset)
WHERE id(t) = target_key
RETURN source, source_label, t.id AS target, t.label AS target_label, forms, forms2
ORDER BY source, target
