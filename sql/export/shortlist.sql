-- Reads the rules, their measures and a ranking. Returns the ranked rules with the measures that people read.
SELECT
    ranked.rank, rules.*, measures.adjusted_p, measures.confidence_low, measures.confidence_high
    {{ ", measures.value, measures.missed_value" if valued else "" }}
FROM {{ rules }} AS rules
INNER JOIN {{ ranked }} AS ranked ON rules.rule_id = ranked.rule_id
INNER JOIN {{ measures }} AS measures ON rules.rule_id = measures.rule_id
