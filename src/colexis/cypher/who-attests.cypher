// Which varieties colexify two concepts, and with what forms?
// $source (concept, default TREE): a synset id.
// $target (concept, default WOOD): another.
MATCH (:Synset {id: $source})-[e:COLEXIFIES]-(:Synset {id: $target})
WITH e.language AS language, e.forms AS forms
MATCH (l:Language)
WHERE l.id = language
RETURN language, l.name AS name, l.family AS family, l.macroarea AS macroarea, forms
ORDER BY family, name, language
