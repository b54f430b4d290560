{% from "macros" import reaches %}
-- Rules with a consequent of one item. Reads the itemsets and their links. Each link is a candidate:
-- the subset implies the dropped item. Returns those that meet the confidence, as ids and counts.
SELECT
    links.itemset,
    whole.size,
    links.subset AS antecedent,
    links.dropped AS consequent,
    0 AS consequent_prefix,
    links.dropped AS consequent_last,
    whole.count,
    antecedent.count AS antecedent_count
FROM {{ links }} AS links
INNER JOIN {{ itemsets }} AS whole ON links.itemset = whole.id
INNER JOIN {{ itemsets }} AS antecedent ON links.subset = antecedent.id
WHERE {{ reaches("whole.count", "antecedent.count", confidence) }}
LIMIT {{ room + 1 }}
