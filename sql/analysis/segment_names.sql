-- Reads the segments. Returns their names as text.
SELECT COALESCE(CAST(segment AS VARCHAR), 'NULL') AS name FROM {{ segments }} AS segments ORDER BY segment
