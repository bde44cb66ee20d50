// Declared once the nodes are in Neo4j. Each constraint also creates an index.
CREATE CONSTRAINT colexis_synset_id IF NOT EXISTS FOR (s:Synset) REQUIRE s.id IS UNIQUE;
CREATE CONSTRAINT colexis_language_id IF NOT EXISTS FOR (l:Language) REQUIRE l.id IS UNIQUE;
