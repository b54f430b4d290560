{% from "macros" import lift, ratio %}
{% from "report/parts" import join_parts %}
-- Reads the rules and their measures. Returns the {{ most }} of each part that the page holds, strongest first.
-- Strength is count times ln(lift): neither a rare coincidence nor two best sellers score high on it.
WITH measured AS (
    SELECT
        parts.part,
        rules.rule_id,
        CASE WHEN LEN(rules.antecedent) = 1 THEN rules.antecedent[1] END AS article,
        -- Significant rules come first, and redundant ones only where there is room.
        CASE WHEN rules.is_redundant THEN 2 WHEN measures.adjusted_p <= 0.05 THEN 0 ELSE 1 END AS standing,
        measures.adjusted_p <= 0.05 AS is_significant,
        {{ "rules.missed_value," if valued else "" }}
        {{ lift("rules.count", "rules.antecedent_count", "rules.consequent_count", "rules.baskets") }} AS lift,
        {{ ratio("rules.count", "rules.antecedent_count") }} AS confidence,
        rules.count
    FROM {{ stored_rules }} AS rules
    INNER JOIN {{ measures }} AS measures ON rules.rule_id = measures.rule_id
    {{ join_parts(parts, segmented, "rules") }}
),

ranked AS (
    SELECT
        *,
        ROW_NUMBER() OVER (PARTITION BY part ORDER BY standing, count * LN(lift) DESC, confidence DESC, rule_id)
            AS by_strength,
        ROW_NUMBER() OVER (PARTITION BY part ORDER BY standing, lift DESC, count DESC, rule_id) AS by_lift,
        {% if valued %}
        ROW_NUMBER() OVER (PARTITION BY part ORDER BY standing, missed_value DESC NULLS LAST, rule_id) AS by_money,
        {% endif %}
        ROW_NUMBER() OVER (PARTITION BY part, article ORDER BY standing, count * LN(lift) DESC, rule_id) AS in_article
    FROM measured
),

chosen AS (
    SELECT part, rule_id, is_significant, lift, confidence, by_strength, ROW_NUMBER() OVER (
        PARTITION BY part
        ORDER BY
            standing,
            CASE
                WHEN by_strength * 2 <= {{ most }} OR by_lift * 10 <= {{ most }} THEN 0
                {% if valued %}
                WHEN by_money * 10 <= {{ most }} THEN 0
                {% endif %}
                WHEN article IS NOT NULL THEN LEAST(in_article, 4)
                ELSE 4
            END,
            by_strength
    ) AS place
    FROM ranked
)

SELECT
    chosen.part, rules.rule_id, rules.antecedent, rules.consequent, rules.count, chosen.confidence, chosen.lift,
    chosen.is_significant, rules.is_redundant{{ ", rules.value, rules.missed_value" if valued else "" }}
FROM chosen
INNER JOIN {{ stored_rules }} AS rules ON chosen.rule_id = rules.rule_id
WHERE chosen.place <= {{ most }}
ORDER BY chosen.part, chosen.by_strength
