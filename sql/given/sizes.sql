-- Reads the members. Returns each size of itemset, with the mean count of those itemsets' rarest items.
SELECT size, AVG(CAST(count AS DOUBLE)), COUNT(*) FROM {{ members }} AS members
WHERE place = 1 AND size > 1
GROUP BY size
ORDER BY size
