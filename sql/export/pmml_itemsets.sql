-- Reads one segment's rules, itemsets and items. Returns the items of every itemset that is a side of a rule.
SELECT members.itemset_id, members.support, CAST(members.item AS VARCHAR) AS item_key, items.label
FROM (
    SELECT itemsets.itemset_id, itemsets.support, UNNEST(itemsets.items) AS item
    FROM {{ itemsets }} AS itemsets
    INNER JOIN (
        SELECT antecedent AS items FROM {{ rules }} AS rules UNION SELECT consequent FROM {{ rules }} AS rules
    ) AS sides ON itemsets.items = sides.items
) AS members
INNER JOIN {{ items }} AS items ON members.item = items.item
ORDER BY members.itemset_id, members.item
