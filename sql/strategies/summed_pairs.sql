-- Reads the pair counts of some blocks. Returns prefix, sibling, count: their sums.
SELECT prefix, sibling, CAST(SUM(count) AS BIGINT) AS count FROM {{ pairs }} AS pairs GROUP BY prefix, sibling
