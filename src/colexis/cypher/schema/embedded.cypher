// The tables of the embedded store.
CREATE NODE TABLE Synset (
    id STRING PRIMARY KEY, label STRING, pos STRING, gloss STRING, concepticon INT64,
    neighbours INT64, edges INT64, max_families INT64
);
CREATE NODE TABLE Language (
    id STRING PRIMARY KEY, name STRING, iso STRING, glottocode STRING, counts_as STRING,
    family STRING, macroarea STRING, latitude DOUBLE, longitude DOUBLE, edges INT64,
    reconstructed BOOLEAN, misidentified BOOLEAN
);
CREATE REL TABLE COLEXIFIES (FROM Synset TO Synset, language STRING, forms STRING[], weight DOUBLE);
CREATE REL TABLE AFFIX_COLEXIFIES (FROM Synset TO Synset, language STRING, forms STRING[]);
CREATE REL TABLE OVERLAP_COLEXIFIES (FROM Synset TO Synset, language STRING, forms STRING[]);
CREATE REL TABLE INFERRED_COLEXIFIES (FROM Synset TO Synset, language STRING, forms STRING[]);
CREATE REL TABLE HAS_WORD (FROM Language TO Synset, language STRING, forms STRING[]);
