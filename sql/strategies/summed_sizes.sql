-- Reads the sizes of the parts. Returns those of the whole.
SELECT segment_no, CAST(SUM(baskets) AS BIGINT) AS baskets, CAST(SUM(lines) AS BIGINT) AS lines, MAX(longest) AS longest
FROM {{ sizes }} AS sizes
GROUP BY segment_no
