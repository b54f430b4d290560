-- Reads one segment's rules and itemsets. Returns the rules, with each side as the id of its itemset.
SELECT
    rules.rule_id,
    antecedent.itemset_id AS antecedent,
    consequent.itemset_id AS consequent,
    rules.support,
    rules.confidence,
    rules.lift,
    rules.leverage,
    CAST(rules.count AS DOUBLE) / (rules.antecedent_count + rules.consequent_count - rules.count) AS affinity
FROM {{ rules }} AS rules
INNER JOIN {{ itemsets }} AS antecedent ON rules.antecedent = antecedent.items
INNER JOIN {{ itemsets }} AS consequent ON rules.consequent = consequent.items
ORDER BY rules.rule_id
