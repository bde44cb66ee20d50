// How many colexifications does each family attest?
// Varieties whose family is unknown are grouped in one row with a null value.
MATCH (l:Language)
WHERE l.edges IS NOT NULL
WITH l.family AS family, l.counts_as AS language, count(*) AS varieties, sum(l.edges) AS edges
RETURN family, count(*) AS languages, sum(varieties) AS varieties, sum(edges) AS edges
ORDER BY edges DESC, family
