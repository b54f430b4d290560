-- Reads the frequent itemsets and their links. Returns those that hold an item asked for, and their subsets.
SELECT itemsets.*
FROM {{ itemsets }} AS itemsets
SEMI JOIN (
    SELECT id FROM {{ holding }} AS holding
    UNION ALL
    SELECT links.subset FROM {{ links }} AS links INNER JOIN {{ holding }} AS holding ON links.itemset = holding.id
) AS kept ON itemsets.id = kept.id
