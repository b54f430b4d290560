{% from "macros.sql" import lift, strongest_first %}
{% set strongest = strongest_first(lift("count", "antecedent_count", "consequent_count", "baskets")) %}
-- Reads the stored rules. Returns the {{ most }} that head list_rules.sql, provided that they are significant.
SELECT stored.*
FROM {{ stored_rules }} AS stored
SEMI JOIN (
    SELECT rule_id
    FROM (
        SELECT
            rule_id, count, antecedent_count, consequent_count, baskets,
            ROW_NUMBER() OVER (PARTITION BY consequent[1] ORDER BY {{ strongest }}) AS turn
        FROM {{ stored_rules }} AS stored
        WHERE NOT is_redundant AND LEN(consequent) = 1
    ) AS by_consequent
    WHERE turn <= {{ most }}
    ORDER BY turn, {{ strongest }}
    LIMIT {{ most }}
) AS leading_ids ON stored.rule_id = leading_ids.rule_id
