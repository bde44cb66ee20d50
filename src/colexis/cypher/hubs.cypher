// Which concepts are colexified with the most others?
// $limit (number, default 100): the maximum number of rows.
MATCH (s:Synset)
WHERE s.neighbours > 0
RETURN s.id AS synset, s.label AS label, s.neighbours AS neighbours, s.edges AS edges
ORDER BY neighbours DESC, edges DESC, synset
LIMIT $limit
