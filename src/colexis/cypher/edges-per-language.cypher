// How many colexifications does each variety attest?
// `edges` is stored at each build: the number of COLEXIFIES relationships that name the variety.
MATCH (l:Language)
WHERE l.edges IS NOT NULL
RETURN l.id AS language, l.name AS name, l.iso AS iso, l.edges AS edges,
       l.family AS family, l.macroarea AS macroarea
ORDER BY edges DESC, language
