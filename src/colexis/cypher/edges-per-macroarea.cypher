// How many colexifications does each macroarea attest?
// Varieties whose macroarea is unknown are grouped in one row with a null value.
MATCH (l:Language)
WHERE l.edges IS NOT NULL
WITH l.macroarea AS macroarea, l.counts_as AS language, count(*) AS varieties, sum(l.edges) AS edges
RETURN macroarea, count(*) AS languages, sum(varieties) AS varieties, sum(edges) AS edges
ORDER BY edges DESC, macroarea
