{% from "macros" import ratio %}
-- Reads some rules. Returns count, baskets of the one at place {{ place }}, highest support first.
SELECT rules.count, minimums.baskets
FROM {{ rules }} AS rules
INNER JOIN {{ itemsets }} AS itemsets ON rules.itemset = itemsets.id
INNER JOIN {{ minimums }} AS minimums
    ON itemsets.segment_no = minimums.segment_no AND itemsets.count >= minimums.min_count
ORDER BY {{ ratio("rules.count", "minimums.baskets") }} DESC
LIMIT 1 OFFSET {{ place - 1 }}
