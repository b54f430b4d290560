{% from "macros.sql" import lift %}
-- Reads the stored rules. Returns the {{ most }} with the highest lift that are not redundant.
SELECT * FROM {{ stored_rules }} AS stored
WHERE NOT is_redundant
ORDER BY {{ lift("count", "antecedent_count", "consequent_count", "baskets") }} DESC, count DESC, rule_id
LIMIT {{ most }}
