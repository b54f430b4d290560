{% from "macros" import wilson %}
{% from "results/fisher" import fisher_tests %}
-- The result view `rule_measures`. Each rule is a table of four counts:
--                consequent   not
--   antecedent       a         b
--   not              c         d
WITH cells AS (
    SELECT
        rule_id,
        {{ "segment," if segmented else "" }}
        is_redundant,
        {{ "value, missed_value," if valued else "" }}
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
        LEAST(1, MIN(fisher_p * {{ family }} / place) OVER (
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
    {{ "segment," if segmented else "" }}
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
    is_redundant{{ ", value, missed_value" if valued else "" }}
FROM cells
LEFT JOIN adjusted
    ON cells.count = adjusted.count
    AND cells.antecedent_count = adjusted.antecedent_count
    AND cells.consequent_count = adjusted.consequent_count
    AND cells.baskets = adjusted.baskets
