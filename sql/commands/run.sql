{# What the summary of a run needs. #}

-- step: baskets_without_rules
-- Reads the rules, the itemsets and the minimum counts. Returns the baskets of the segments that have no rule.
SELECT CAST(COALESCE(SUM(min_counts.baskets), 0) AS BIGINT) AS baskets
FROM {{ min_counts }} AS min_counts
ANTI JOIN (
    SELECT DISTINCT itemsets.segment_no
    FROM {{ rules }} AS rules
    INNER JOIN {{ itemsets }} AS itemsets ON rules.itemset = itemsets.id
) AS ruled ON min_counts.segment_no = ruled.segment_no
