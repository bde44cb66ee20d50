// Declared after a load into Neo4j, for queries that find a synset by its name.
CREATE INDEX colexis_synset_label IF NOT EXISTS FOR (s:Synset) ON (s.label);
CREATE INDEX colexis_synset_concepticon IF NOT EXISTS FOR (s:Synset) ON (s.concepticon);
