{% from "macros" import lift, ratio, rule_text %}
-- The result view `rules`.
SELECT
    rule_id,
    {{ "segment," if segmented else "" }}
    antecedent,
    consequent,
    {{ rule_text(labelled) }} AS rule,
    count,
    antecedent_count,
    consequent_count,
    {{ ratio("count", "baskets") }} AS support,
    {{ ratio("count", "antecedent_count") }} AS confidence,
    {{ lift("count", "antecedent_count", "consequent_count", "baskets") }} AS lift,
    (CAST(count AS DOUBLE) * baskets - CAST(antecedent_count AS DOUBLE) * consequent_count) / baskets / baskets
        AS leverage,
    CASE
        WHEN count = antecedent_count THEN CAST('infinity' AS DOUBLE)
        ELSE {{ lift("antecedent_count", "antecedent_count - count", "baskets", "(baskets - consequent_count)") }}
    END AS conviction
FROM {{ stored_rules }} AS stored
