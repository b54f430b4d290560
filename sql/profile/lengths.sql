-- Reads the baskets. Returns each length with its number of baskets, shortest first.
SELECT n, COUNT(*) FROM (SELECT LEN(items) AS n FROM {{ baskets }} AS baskets) AS lengths GROUP BY n ORDER BY n
