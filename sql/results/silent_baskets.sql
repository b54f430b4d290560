-- Reads the rules, the itemsets and the minimums. Returns the baskets of the segments that have no rule.
SELECT CAST(COALESCE(SUM(minimums.baskets), 0) AS BIGINT)
FROM {{ minimums }} AS minimums
ANTI JOIN (
    SELECT DISTINCT itemsets.segment_no
    FROM {{ rules }} AS rules
    INNER JOIN {{ itemsets }} AS itemsets ON rules.itemset = itemsets.id
) AS ruled ON minimums.segment_no = ruled.segment_no
