{% from "macros" import lift, strength %}
-- Reads the stored rules. Returns the strongest for each of the best {{ most }} consequents. They head
-- list_rules.sql, provided that they are significant, and are found without sorting all rules.
WITH rated AS MATERIALIZED (
    SELECT
        rule_id,
        consequent[1] AS item,
        {{ strength(lift("count", "antecedent_count", "consequent_count", "baskets")) }} AS strength
    FROM {{ stored_rules }} AS stored
    WHERE NOT is_redundant AND LEN(consequent) = 1
)

SELECT stored.*
FROM {{ stored_rules }} AS stored
SEMI JOIN (
    SELECT MIN(rated.rule_id) AS first_id
    FROM rated
    INNER JOIN (SELECT item, MAX(strength) AS strength FROM rated GROUP BY item) AS best
        ON rated.item = best.item AND rated.strength = best.strength
    GROUP BY rated.item
    ORDER BY MAX(rated.strength) DESC, MIN(rated.rule_id)
    LIMIT {{ most }}
) AS chosen ON stored.rule_id = chosen.first_id
