-- Reads a level's holders. Returns itemset, value: the money of each itemset over all its baskets.
SELECT itemset, CAST(SUM(value) AS DOUBLE) AS value FROM {{ holders }} AS holders GROUP BY itemset
