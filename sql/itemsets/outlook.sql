-- Reads a level. Returns what joining it would give, by the number of `perfect` extensions: items that
-- all of a prefix's baskets hold. Columns: perfect, prefixes, candidates, candidates times baskets.
SELECT
    perfect,
    COUNT(*),
    CAST(SUM(siblings * (siblings - 1)) AS BIGINT) // 2,
    SUM(CAST(siblings * (siblings - 1) AS DOUBLE) * baskets) / 2
FROM (
    SELECT COUNT(*) AS siblings, COUNT(*) FILTER (WHERE count = prefix_count) AS perfect, MAX(prefix_count) AS baskets
    FROM {{ level }} AS level
    GROUP BY prefix
) AS prefixes
GROUP BY perfect
