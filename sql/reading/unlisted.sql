-- Reads the articles. Returns how many there are, how many the catalog lacks, and the first of those.
SELECT
    COUNT(*),
    COUNT(CASE WHEN NOT is_listed THEN 1 END),
    MIN(CASE WHEN NOT is_listed THEN CAST(item AS VARCHAR) END)
FROM {{ articles }} AS articles
