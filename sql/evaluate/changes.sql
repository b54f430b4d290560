-- Reads the evaluation and the rules. Returns the {{ most }} that changed most, by baskets won or lost.
SELECT
    rules.rule_id, {{ "rules.segment, " if segmented else "" }}rules.rule, evaluation.status, evaluation.count,
    rules.confidence AS mined_confidence, evaluation.confidence
FROM {{ evaluation }} AS evaluation
INNER JOIN {{ rules }} AS rules ON evaluation.rule_id = rules.rule_id
INNER JOIN {{ stored_rules }} AS stored ON evaluation.rule_id = stored.rule_id
WHERE evaluation.status IN ('rose', 'fell', 'gone') AND NOT stored.is_redundant
ORDER BY ABS(COALESCE(evaluation.confidence_change, rules.confidence)) * rules.antecedent_count DESC, rules.rule_id
LIMIT {{ most }}
