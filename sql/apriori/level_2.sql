-- LEVEL 2. Reads the lines of the frequent items. Returns prefix, sibling, count of the frequent pairs.
-- Any two frequent items are a candidate, so there is nothing to join or prune.
SELECT a.code AS prefix, b.code AS sibling, COUNT(*) AS count
FROM {{ lines }} AS a
INNER JOIN {{ lines }} AS b ON a.basket_no = b.basket_no AND a.code > b.code
GROUP BY a.code, b.code
HAVING COUNT(*) >= {{ min_count }}
