// Declared before a load into Neo4j.
CREATE CONSTRAINT colexis_load_id IF NOT EXISTS FOR (s:ColexisLoad) REQUIRE s.id IS UNIQUE;
