{# The result views, which work out on reading what need not be stored. #}
{% from "macros" import lift, ratio, rule_text, wilson %}
{% from "results/fisher" import fisher_tests %}
{% from "segments" import segment %}

-- step: rules
-- The result view `rules`.
SELECT
    rule_id,
    {{ segment() }}
    antecedent,
    consequent,
    {{ rule_text() }} AS rule,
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

-- step: rule_measures
-- The result view `rule_measures`. Each rule is a table of four counts:
--                consequent   not
--   antecedent       a         b
--   not              c         d
WITH cells AS (
    SELECT
        rule_id,
        {{ segment() }}
        is_redundant,
        {{ "value, missed_value," if has_money else "" }}
        count,
        antecedent_count,
        consequent_count,
        baskets,
        -- As floats, so that no product overflows.
        CAST(count AS DOUBLE) AS a,
        CAST(antecedent_count - count AS DOUBLE) AS b,
        CAST(consequent_count - count AS DOUBLE) AS c,
        CAST(baskets - antecedent_count - consequent_count + count AS DOUBLE) AS d
    FROM {{ stored_rules }} AS stored
),

-- Rules with the same counts share one test.
tests AS (
    SELECT count, antecedent_count, consequent_count, baskets, COUNT(*) AS rules
    FROM {{ stored_rules }} AS stored
    GROUP BY count, antecedent_count, consequent_count, baskets
),

tested AS (
{{ fisher_tests("tests") }}
),

-- Benjamini-Hochberg over all the stored rules.
adjusted AS (
    SELECT
        count, antecedent_count, consequent_count, baskets, fisher_p,
        LEAST(1, MIN(fisher_p * {{ rule_count }} / place) OVER (
            ORDER BY place DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
        )) AS adjusted_p
    FROM (
        SELECT *, CAST(SUM(rules) OVER (
            ORDER BY fisher_p ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
        ) AS DOUBLE) AS place
        FROM tested
    ) AS ranked
)

SELECT
    rule_id,
    {{ segment() }}
    (a + b) / cells.baskets AS coverage,
    a / (a + b + c) AS jaccard,
    a / SQRT((a + b) * (a + c)) AS cosine,
    (a / (a + b) + a / (a + c)) / 2 AS kulczynski,
    ABS(b - c) / (a + b + c) AS imbalance,
    (a * d - b * c) / NULLIF(GREATEST(a * (c + d), c * (a + b)), 0) AS zhang,
    (a * d - b * c) / NULLIF((a + b) * (b + d), 0) AS certainty,
    (a * d - b * c) / (a + b) / cells.baskets AS added_value,
    CASE WHEN b * c > 0 THEN a * d / (b * c) WHEN d > 0 THEN CAST('infinity' AS DOUBLE) END AS odds_ratio,
    (a * d - b * c) / NULLIF(SQRT((a + b) * (c + d) * (a + c) * (b + d)), 0) AS phi,
    cells.baskets * (a * d - b * c) * (a * d - b * c) / NULLIF((a + b) * (c + d) * (a + c) * (b + d), 0)
        AS chi_squared,
    adjusted.fisher_p,
    adjusted.adjusted_p,
    {{ wilson("a", "(a + b)", "-") }} AS confidence_low,
    CASE WHEN b = 0 THEN 1 ELSE {{ wilson("a", "(a + b)", "+") }} END AS confidence_high,
    is_redundant{{ ", value, missed_value" if has_money else "" }}
FROM cells
LEFT JOIN adjusted
    ON cells.count = adjusted.count
    AND cells.antecedent_count = adjusted.antecedent_count
    AND cells.consequent_count = adjusted.consequent_count
    AND cells.baskets = adjusted.baskets

-- step: rule_items
-- The result view `rule_items`: the two lists of each rule as rows.
{% for side in ["antecedent", "consequent"] %}
SELECT rule_id, {{ segment() }}'{{ side }}' AS side, UNNEST({{ side }}) AS item
FROM {{ stored_rules }} AS stored
{{ "UNION ALL" if loop.first else "" }}
{% endfor %}

-- step: cross_sell
-- The result view `cross_sell`: for each item, the best {{ offers_per_item }} rules from it alone to one other item.
SELECT {{ segment() }}item, rank, recommended, rule_id, confidence, lift, rule
FROM (
    SELECT
        *,
        ROW_NUMBER() OVER (
            PARTITION BY {{ segment() }}item ORDER BY confidence DESC, lift DESC, rule_id ASC
        ) AS rank
    FROM (
        SELECT
            {{ segment() }}
            antecedent[1] AS item,
            consequent[1] AS recommended,
            rule_id,
            {{ rule_text() }} AS rule,
            {{ ratio("count", "antecedent_count") }} AS confidence,
            {{ lift("count", "antecedent_count", "consequent_count", "baskets") }} AS lift
        FROM {{ stored_rules }} AS stored
        WHERE LEN(antecedent) = 1 AND LEN(consequent) = 1
    ) AS pairs
) AS ranked
WHERE rank <= {{ offers_per_item }}
