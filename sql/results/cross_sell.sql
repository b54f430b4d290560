{% from "macros" import lift, ratio, rule_text %}
-- The result view `cross_sell`: for each item, the best {{ most }} rules from it alone to one other item.
SELECT {{ "segment, " if segmented else "" }}item, rank, recommended, rule_id, confidence, lift, rule
FROM (
    SELECT
        *,
        ROW_NUMBER() OVER (
            PARTITION BY {{ "segment, " if segmented else "" }}item ORDER BY confidence DESC, lift DESC, rule_id ASC
        ) AS rank
    FROM (
        SELECT
            {{ "segment," if segmented else "" }}
            antecedent[1] AS item,
            consequent[1] AS recommended,
            rule_id,
            {{ rule_text(labelled) }} AS rule,
            {{ ratio("count", "antecedent_count") }} AS confidence,
            {{ lift("count", "antecedent_count", "consequent_count", "baskets") }} AS lift
        FROM {{ stored_rules }} AS stored
        WHERE LEN(antecedent) = 1 AND LEN(consequent) = 1
    ) AS pairs
) AS ranked
WHERE rank <= {{ most }}
