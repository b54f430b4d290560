{# The result views, which work out on reading what need not be stored. #}
{% from "macros" import lift, ratio, rule_text, stable_key, wilson, with_commas %}
{% from "findings/macros" import is_significant %}
{% from "results/fisher" import fisher_tests %}
{% from "offers/macros" import in_order, reason %}
{% from "segments" import same_segment, segment %}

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
    END AS conviction,
    {{ stable_key(["antecedent", "consequent"]) }} AS rule_key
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
        expected,
        adjusted_p,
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
    SELECT DISTINCT count, antecedent_count, consequent_count, baskets FROM {{ stored_rules }} AS stored
),

tested AS (
{{ fisher_tests("tests") }}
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
    tested.fisher_p,
    adjusted_p,
    {{ wilson("a", "(a + b)", "-") }} AS confidence_low,
    CASE WHEN b = 0 THEN 1 ELSE {{ wilson("a", "(a + b)", "+") }} END AS confidence_high,
    is_redundant{{ ", value, missed_value" if has_money else "" }},
    expected,
    a / expected AS adjusted_lift,
    {{ is_significant("adjusted_p") }} AS is_significant
FROM cells
LEFT JOIN tested
    ON cells.count = tested.count
    AND cells.antecedent_count = tested.antecedent_count
    AND cells.consequent_count = tested.consequent_count
    AND cells.baskets = tested.baskets

-- step: rule_items
-- The result view `rule_items`: the two lists of each rule as rows.
{% for side in ["antecedent", "consequent"] %}
SELECT rule_id, {{ segment() }}'{{ side }}' AS side, UNNEST({{ side }}) AS item
FROM {{ stored_rules }} AS stored
{{ "UNION ALL" if loop.first else "" }}
{% endfor %}

-- step: cross_sell
-- The result view `cross_sell`: for each item, its best partners, and then the best sellers of its shelf and of all.
{% set keys = segment() ~ "item" %}
{% set candidates %}(
    SELECT
        {{ segment("articles") }}articles.item, partners.partner AS code, 0 AS tier, partners.rank AS place, partners.score,
        partners.count AS evidence
    FROM {{ stored_partners }} AS partners
    INNER JOIN {{ stored_articles }} AS articles ON partners.code = articles.code
    WHERE partners.rank <= articles.offers
    {% for tier, rank in [(1, "shelf_rank"), (2, "sales_rank")] %}
    UNION ALL
    SELECT {{ segment("articles") }}articles.item, best.code, {{ tier }}, best.sales_rank, best.share, NULL
    FROM {{ stored_articles }} AS articles
    INNER JOIN (SELECT * FROM {{ stored_articles }} AS best WHERE {{ rank }} <= best.offers + 1) AS best
        ON articles.code <> best.code {{ "AND articles.shelf = best.shelf" if tier == 1 else same_segment("articles", "best") }}
    WHERE articles.partners < articles.offers
    {% endfor %}
){% endset %}
SELECT
    {{ segment("offers") }}offers.item,
    offers.rank,
    offered.item AS recommended,
    rules.rule_id,
    {{ ratio("offers.evidence", "articles.count") }} AS confidence,
    {{ ratio("offers.evidence", "articles.count") }} / offered.share AS lift,
    rules.rule,
    articles.label,
    offered.label AS recommended_label,
    offers.score,
    {{ reason("offers.tier") }} AS reason
FROM ({{ in_order(candidates, keys) }}) AS offers
INNER JOIN {{ stored_articles }} AS articles ON offers.item = articles.item {{ same_segment("offers", "articles") }}
INNER JOIN {{ stored_articles }} AS offered ON offers.code = offered.code
LEFT JOIN (
    SELECT {{ segment() }}rule_id, antecedent[1] AS item, consequent[1] AS recommended, {{ rule_text() }} AS rule
    FROM {{ stored_rules }} AS stored
    WHERE LEN(antecedent) = 1 AND LEN(consequent) = 1
) AS rules ON offers.item = rules.item AND offered.item = rules.recommended {{ same_segment("offers", "rules") }}
WHERE offers.rank <= articles.offers

-- step: findings
-- The result view `findings`. A sentence names up to six items, and else five and the number of the others.
SELECT
    {{ segment() }}rank,
    {{ stable_key(["items"]) }} AS finding_key,
    items,
    labels,
    CASE
        WHEN LEN(captions) > 6 THEN ARRAY_TO_STRING(captions[1:5], ', ') || ' and ' || CAST(LEN(captions) - 5 AS VARCHAR) || ' more'
        ELSE ARRAY_TO_STRING(captions[1:LEN(captions) - 1], ', ') || ' and ' || captions[LEN(captions)]
    END
    || CASE WHEN is_kit THEN ' always sell together, in ' ELSE ' sell together in ' END
    || {{ with_commas("count") }} || ' baskets'
    || CASE WHEN customers < count THEN ' of ' || {{ with_commas("customers") }} || ' customers' ELSE '' END
    || ', '
    || CASE
        WHEN adjusted_lift >= 100 THEN {{ with_commas("adjusted_lift") }}
        WHEN adjusted_lift >= 2 THEN CAST(CAST(adjusted_lift AS DECIMAL(4, 1)) AS VARCHAR)
        ELSE CAST(CAST(adjusted_lift AS DECIMAL(4, 2)) AS VARCHAR)
    END
    || ' times what chance gives'
    {% if has_money %}
    || '; ' || CASE WHEN surplus_value <= -0.5 THEN '-' ELSE '' END || {{ with_commas("ABS(surplus_value)") }} || ' in sales beyond chance'
    {% endif %}
    || '.' AS finding,
    count,
    expected,
    adjusted_lift,
    adjusted_p,
    customers{{ ", surplus_value" if has_money else "" }}
FROM (
    SELECT
        *,
        {% if not has_labels %}
        CAST(items AS VARCHAR[]) AS labels,
        CAST(items AS VARCHAR[]) AS captions,
        {% endif %}
        {% if has_money %}
        value * (count - expected) / count AS surplus_value,
        {% endif %}
        count / expected AS adjusted_lift
    FROM {{ stored_findings }} AS stored
) AS findings
