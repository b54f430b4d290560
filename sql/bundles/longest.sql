-- Reads the tree of itemsets. Returns the size of the longest.
SELECT COALESCE(MAX(size), 0) FROM {{ tree }} AS tree
