// Of the languages with words for two concepts, how many colexify them? Needs HAS_WORD.
// $source (concept, default TREE): a synset id.
// $target (concept, default WOOD): another.
MATCH (a:Synset {id: $source})<-[:HAS_WORD]-(l:Language)-[:HAS_WORD]->(b:Synset {id: $target})
WHERE NOT l.reconstructed AND NOT l.misidentified
WITH a, b, l.id AS variety, l.counts_as AS language
OPTIONAL MATCH (a)-[e:COLEXIFIES]-(b)
WHERE e.language = variety
WITH language, count(*) AS varieties, count(e.language) AS colexifying_varieties
WITH count(*) AS languages,
     count(CASE WHEN colexifying_varieties > 0 THEN 1 END) AS colexifying,
     count(CASE WHEN colexifying_varieties > 0 AND colexifying_varieties < varieties THEN 1 END) AS mixed
RETURN languages, colexifying, mixed,
       CASE WHEN languages > 0 THEN 1.0 * colexifying / languages END AS rate
