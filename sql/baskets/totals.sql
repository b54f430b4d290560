-- Reads the segments' sizes. Returns the numbers of baskets and of distinct lines.
SELECT CAST(COALESCE(SUM(baskets), 0) AS BIGINT), CAST(COALESCE(SUM(lines), 0) AS BIGINT)
FROM {{ sizes }} AS sizes
