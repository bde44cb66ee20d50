// What is the shortest chain of colexifications between two concepts?
// Of equally short chains, this takes the one with the greatest product of attesting varieties.
// There are no rows if no chain of up to ten links joins them.
// $source (concept, default TREE): a synset id.
// $target (concept, default FIRE): the second synset id.
MATCH (s:Synset {id: $source})-[p:COLEXIFIES* ALL SHORTEST 1..10 (e, n | {}, {n.id})]-(t:Synset {id: $target})
WHERE $source <> $target
WITH list_to_string('\t', list_concat([s.id], list_append(properties(nodes(p), 'id'), t.id))) AS chain,
     count(*) AS path_count
ORDER BY path_count DESC, chain
LIMIT 1
WITH string_split(chain, '\t') AS ids
UNWIND range(0, size(ids) - 1) AS step
WITH step, ids[step + 1] AS synset
MATCH (n:Synset)
WHERE n.id = synset
RETURN step, synset, n.label AS label
ORDER BY step
