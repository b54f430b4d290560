-- Reads the segments. Returns the one that is written $1. A date stands for its midnight.
SELECT segment
FROM {{ segments }} AS segments
WHERE COALESCE(CAST(segment AS VARCHAR), 'NULL') IN (CAST($1 AS VARCHAR), CAST($1 AS VARCHAR) || ' 00:00:00')
ORDER BY segment NULLS LAST
LIMIT 1
