// How large is the graph?
OPTIONAL MATCH (s:Synset)
WITH count(s) AS synsets
OPTIONAL MATCH (l:Language)
RETURN synsets, count(l.edges) AS varieties, coalesce(sum(l.edges), 0) AS edges
