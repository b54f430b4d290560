-- Reads the reduced baskets and the frequent items. Returns what counting pairs would cost: the pairs in
-- all baskets, the pairs in those over {{ long }} items, the number of these, and the highest code.
SELECT
    CAST(COALESCE(SUM(n * (n - 1)), 0) AS BIGINT) // 2,
    CAST(COALESCE(SUM(n * (n - 1)) FILTER (WHERE n > {{ long }}), 0) AS BIGINT) // 2,
    COUNT(*) FILTER (WHERE n > {{ long }}),
    (SELECT MAX(id) FROM {{ frequent }} AS frequent)
FROM (SELECT CAST(LEN(items) AS BIGINT) AS n FROM {{ baskets }} AS baskets) AS lengths
