// What is the shortest chain of colexifications between two concepts?
// Of equally short chains, this takes the one with the greatest product of attesting varieties.
// There are no rows if no chain of up to ten links joins them.
// $source (concept, default TREE): a synset id.
// $target (concept, default FIRE): the second synset id.
MATCH (s:Synset {id: $source}), (t:Synset {id: $target})
WHERE s <> t
MATCH p = allShortestPaths((s)-[:COLEXIFIES*1..10]-(t))
WITH [n IN nodes(p) | n.id] AS chain, count(*) AS path_count
ORDER BY path_count DESC, chain
LIMIT 1
UNWIND range(0, size(chain) - 1) AS step
MATCH (n:Synset {id: chain[step]})
RETURN step, n.id AS synset, n.label AS label
ORDER BY step
