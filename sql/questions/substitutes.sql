{#
Pairs that the same customers buy, but seldom together. A customer's baskets of like size are a `stratum`, and within
one, two items are expected to meet as if they had been dealt out at random.
#}
{% from "findings/macros" import adjusted_p, is_significant, shortfall %}
{% from "macros" import same_ids %}
{% from "segments" import join_segment_names, segment %}

-- step: habits
-- Reads the purchases. Returns stratum, customer_no, code, baskets, chance: an item's baskets in a stratum, and the
-- chance that a line of one item and a line of another share a basket there. In baskets of one item it is 0.
WITH sized AS MATERIALIZED (
    SELECT basket_no, COUNT(*) AS size, customer_no * 8 + LEAST(7, CAST(FLOOR(LN(COUNT(*) + 0.5) / LN(2)) AS INTEGER)) AS stratum
    FROM {{ purchases }} AS purchases
    GROUP BY basket_no, customer_no
)

SELECT held.*, strata.chance
FROM (
    SELECT sized.stratum, purchases.customer_no, purchases.code, COUNT(*) AS baskets
    FROM {{ purchases }} AS purchases
    INNER JOIN sized ON purchases.basket_no = sized.basket_no
    SEMI JOIN {{ items }} AS items ON purchases.code = items.code
    GROUP BY sized.stratum, purchases.customer_no, purchases.code
) AS held
INNER JOIN (
    SELECT stratum, (1 - CAST(COUNT(*) AS DOUBLE) / SUM(size)) / COUNT(*) AS chance FROM sized GROUP BY stratum
) AS strata ON held.stratum = strata.stratum

-- step: searched
-- Reads the habits. Returns the {{ limit }} items that could be expected to meet another most often.
SELECT code FROM {{ habits }} AS habits GROUP BY code ORDER BY ROUND(SUM(baskets * baskets * chance), 6) DESC, code LIMIT {{ limit }}

-- step: testable
-- Reads the habits and the purchases. Returns a, b, expected, count of the pairs that could be significant if they never met.
-- Only these count as tests (Tarone's correction), since the choice does not look at how often they did.
SELECT a, b, SUM(expected) AS expected, SUM(count) AS count
FROM (
    SELECT one.code AS a, other.code AS b, one.baskets * other.baskets * one.chance AS expected, 0 AS count
    FROM (SELECT * FROM {{ habits }} AS habits WHERE code % {{ slices }} = {{ slice }}) AS one
    INNER JOIN {{ habits }} AS other ON one.stratum = other.stratum AND one.code > other.code
    UNION ALL
    SELECT one.code, other.code, 0, 1
    FROM (SELECT * FROM {{ purchases }} AS purchases WHERE code % {{ slices }} = {{ slice }}) AS one
    INNER JOIN {{ purchases }} AS other ON one.basket_no = other.basket_no AND one.code > other.code
) AS terms
GROUP BY a, b
HAVING ROUND(SUM(expected), 6) > {{ least_evidence }}

-- step: candidates
-- Reads the testable pairs. Returns a, b of those that meet far less often than expected.
SELECT a, b FROM {{ testable }} AS pairs WHERE expected > 1.99 * count AND {{ shortfall("count", "expected") }} > {{ least_evidence }}

-- step: by_customer
-- Reads the candidates. Returns a, b, expected, count for each customer who buys both.
{% macro both(table, key) -%}
{{ candidates }} AS pairs
INNER JOIN {{ table }} AS one ON pairs.a = one.code
INNER JOIN {{ table }} AS other ON {{ same_ids("one." ~ key, "pairs.b", "other." ~ key, "other.code") }}
{%- endmacro %}
WITH bought AS MATERIALIZED (
    SELECT DISTINCT customer_no, code FROM {{ habits }} AS habits
)

SELECT a, b, SUM(expected) AS expected, SUM(count) AS count
FROM (
    SELECT a, b, one.customer_no, one.baskets * other.baskets * one.chance AS expected, 0 AS count FROM {{ both(habits, "stratum") }}
    UNION ALL
    SELECT a, b, one.customer_no, 0, 1 FROM {{ both(purchases, "basket_no") }}
    UNION ALL
    SELECT a, b, one.customer_no, 0, 0 FROM {{ both("bought", "customer_no") }}
) AS terms
GROUP BY a, b, customer_no

-- step: overlaps
-- Reads the candidates and the purchases. Returns a, b, overlap: how far the two sell in the same months, at most 1.
-- Asparagus and pumpkins never meet either.
WITH by_month AS MATERIALIZED (
    SELECT code, COALESCE(seconds // 2630000, 0) AS month, CAST(COUNT(*) AS DOUBLE) AS baskets,
        COUNT(*) / SUM(COUNT(*)) OVER (PARTITION BY code) AS share
    FROM {{ purchases }} AS purchases
    GROUP BY 1, 2
),

months AS (
    SELECT month, SUM(baskets) / SUM(SUM(baskets)) OVER () AS share FROM by_month GROUP BY month
)

SELECT a, b, LEAST(1, SUM(one.share * other.share / months.share)) AS overlap
FROM {{ candidates }} AS pairs
INNER JOIN by_month AS one ON pairs.a = one.code
INNER JOIN by_month AS other ON {{ same_ids("pairs.b", "one.month", "other.code", "other.month") }}
INNER JOIN months ON one.month = months.month
GROUP BY a, b

-- step: table
-- The result table `substitutes`. A customer's counts are scaled down until at most {{ most_expected }} meetings are expected of them.
WITH summed AS (
    SELECT
        a, b, COUNT(*) AS customers, CAST(SUM(count) AS BIGINT) AS count, SUM(expected) AS expected,
        SUM(count / GREATEST(expected / {{ most_expected }}, 1)) AS scaled_count, SUM(LEAST(expected, {{ most_expected }})) AS scaled_expected
    FROM (
        SELECT counted.a, counted.b, counted.count, counted.expected * seasons.overlap AS expected
        FROM {{ by_customer }} AS counted
        INNER JOIN {{ overlaps }} AS seasons ON counted.a = seasons.a AND counted.b = seasons.b
    ) AS seasonal
    GROUP BY a, b
),

tested AS (
    SELECT *, {{ shortfall("scaled_count", "scaled_expected") }} AS evidence FROM summed WHERE 2 * count <= ROUND(expected, 6)
)

SELECT
    {{ segment("names") }}
    CAST(ROW_NUMBER() OVER (PARTITION BY item.segment_no ORDER BY ROUND(tested.evidence, 6) DESC, item.item, substitute.item) AS INTEGER) AS rank,
    item.item, substitute.item AS substitute, item.label, substitute.label AS substitute_label,
    tested.customers, tested.count, tested.expected,
    {{ adjusted_p("-tested.evidence", log_tests) }} AS adjusted_p
FROM tested
INNER JOIN {{ items }} AS item ON tested.b = item.code
INNER JOIN {{ items }} AS substitute ON tested.a = substitute.code
{{ join_segment_names(segment_names, "item") }}
WHERE {{ is_significant(adjusted_p("-tested.evidence", log_tests)) }}
