-- Reads the baskets. Returns segment_no, baskets, lines, longest: each segment's N and its shape.
SELECT segment_no, COUNT(*) AS baskets, CAST(SUM(LEN(items)) AS BIGINT) AS lines, MAX(LEN(items)) AS longest
FROM {{ baskets }} AS baskets
GROUP BY segment_no
