-- Reads level 1. Returns the number of pairs of frequent items within the segments.
SELECT CAST(SUM(n * (n - 1)) AS BIGINT) // 2
FROM (SELECT COUNT(*) AS n FROM {{ items }} AS items GROUP BY segment_no) AS segments
