{# Ways into stored results that several commands share. #}
{% from "segments" import same_segment %}

-- step: segment
-- Reads the segments. Returns the one that is written $1. A date stands for its midnight.
SELECT segment
FROM {{ segments }} AS segments
WHERE COALESCE(CAST(segment AS VARCHAR), 'NULL') IN (CAST($1 AS VARCHAR), CAST($1 AS VARCHAR) || ' 00:00:00')
ORDER BY segment NULLS LAST
LIMIT 1

-- step: segment_names
-- Reads the segments. Returns their names as text.
SELECT COALESCE(CAST(segment AS VARCHAR), 'NULL') AS name FROM {{ segments }} AS segments ORDER BY segment

-- step: in_segment
-- Reads a result table and one segment. Returns that segment's rows.
SELECT result.*
FROM {{ table }} AS result
INNER JOIN {{ chosen }} AS chosen ON result.segment IS NOT DISTINCT FROM chosen.segment
