-- The result table `levels`: the work of the search, beside the itemsets that it kept.
SELECT work.size, work.candidates, work.pruned, COALESCE(kept.frequent, 0) AS frequent, work.seconds
FROM {{ work }} AS work
LEFT JOIN (SELECT size, COUNT(*) AS frequent FROM {{ numbered }} AS numbered GROUP BY size) AS kept
    ON work.size = kept.size
ORDER BY work.size
