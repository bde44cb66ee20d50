// Which concepts are two colexifications away from a concept, and through what?
// $concept (concept, default TREE): a synset id.
// $min_languages (number, default 3): the minimum number of languages that attest each step.
MATCH (:Synset {id: $concept})-[e:COLEXIFIES]-(v:Synset)
WITH v.id AS via, e.language AS variety
MATCH (l:Language)
WHERE l.id = variety
WITH via, count(DISTINCT l.counts_as) AS first_languages
WHERE first_languages >= $min_languages
MATCH (v:Synset)
WHERE v.id = via
WITH v, first_languages
MATCH (v)-[e:COLEXIFIES]-(t:Synset)
WITH v.id AS via, v.label AS via_label, first_languages, t.id AS target, t.label AS target_label,
     e.language AS variety
MATCH (l:Language)
WHERE l.id = variety
WITH via, via_label, target, target_label, first_languages,
     count(DISTINCT l.counts_as) AS second_languages
WHERE second_languages >= $min_languages AND target <> $concept
RETURN $concept AS source, via, via_label, target, target_label, first_languages, second_languages
ORDER BY first_languages DESC, second_languages DESC, via, target
