-- Reads lines. Returns the items that differ only in letter case, a list for each spelling.
SELECT LIST(item ORDER BY item) AS twins
FROM (SELECT DISTINCT item FROM {{ lines }} AS lines) AS items
GROUP BY LOWER(item)
HAVING COUNT(*) > 1
ORDER BY twins
