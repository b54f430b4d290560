{#
What customers buy after an item. A `visit` is a customer's baskets at one time. A purchase is `judged` if the data goes on
for the whole span after it, and the visits within that span are `covered`. Seasons are measured by `period`.
#}
{% from "findings/macros" import adjusted_p, binomial_evidence, evidence, is_significant %}
{% from "segments" import join_segment_names, segment %}

{# The chance that one of some baskets holds an item, from the sum of its rates in them. #}
{% macro any_of(baskets, rates) -%}
1 - EXP({{ baskets }} * LN(GREATEST(1 - {{ rates }} / {{ baskets }}, 1e-9)))
{%- endmacro %}

-- step: visits
-- Reads the customers' baskets. Returns visit, customer_no, seconds, period, baskets, is_judged.
-- The data ends at most a year after the last year with 1% of the baskets. A later time is a slip of the keys.
WITH years AS MATERIALIZED (
    SELECT seconds // 31557600 AS year_no, MAX(seconds) AS latest, 100 * COUNT(*) >= SUM(COUNT(*)) OVER () AS is_busy
    FROM {{ all_baskets }} AS all_baskets
    WHERE seconds IS NOT NULL
    GROUP BY 1
)

SELECT
    MIN(basket_no) AS visit, customer_no, seconds, COUNT(*) AS baskets,
    CAST(DENSE_RANK() OVER (ORDER BY segment_no, (seconds + 3000000000) // {{ period }}) AS INTEGER) AS period,
    seconds + {{ span }} <= MAX(ending.latest) AS is_judged
FROM {{ baskets }} AS baskets
CROSS JOIN (SELECT MAX(latest) AS latest FROM years WHERE year_no <= (SELECT MAX(year_no) + 1 FROM years WHERE is_busy)) AS ending
GROUP BY segment_no, customer_no, seconds

-- step: any_judged
-- Reads the visits. Returns a row if one of them can be judged.
SELECT visit FROM {{ visits }} AS visits WHERE is_judged LIMIT 1

-- step: follows
-- Reads the visits. Returns each judged one with each visit of that customer within the span after it.
SELECT visits.visit, visits.seconds, later.visit AS later_visit, later.seconds AS later_seconds, later.period, later.baskets
FROM {{ visits }} AS visits
INNER JOIN {{ visits }} AS later
    ON visits.customer_no = later.customer_no AND later.seconds > visits.seconds AND later.seconds <= visits.seconds + {{ span }}
WHERE visits.is_judged

-- step: events
-- Reads the purchases. Returns each item of a visit, with the times at which that customer bought it before and next.
SELECT
    visits.visit, visits.customer_no, visits.seconds, visits.period, visits.is_judged, bought.code, bought.baskets,
    COALESCE(LAG(visits.seconds) OVER (PARTITION BY visits.customer_no, bought.code ORDER BY visits.seconds), -{{ never }}) AS previous,
    COALESCE(LEAD(CASE WHEN visits.is_judged THEN visits.seconds END) OVER (PARTITION BY visits.customer_no, bought.code ORDER BY visits.seconds), {{ never }}) AS next_judged
FROM (
    SELECT customer_no, seconds, purchases.code, COUNT(*) AS baskets
    FROM {{ purchases }} AS purchases
    SEMI JOIN {{ items }} AS items ON purchases.code = items.code
    GROUP BY customer_no, seconds, purchases.code
) AS bought
INNER JOIN {{ visits }} AS visits ON bought.customer_no = visits.customer_no AND bought.seconds = visits.seconds

-- step: rates
-- Reads the events and the visits. Returns code, period, rate: the share of that period's baskets that hold the item.
SELECT sold.code, sold.period, CAST(sold.baskets AS DOUBLE) / periods.baskets AS rate
FROM (SELECT code, period, SUM(baskets) AS baskets FROM {{ events }} AS events GROUP BY code, period) AS sold
INNER JOIN (SELECT period, SUM(baskets) AS baskets FROM {{ visits }} AS visits GROUP BY period) AS periods ON sold.period = periods.period

-- step: searched
-- Reads the items. Returns the {{ limit }} with the most customers, each with its share of its segment's baskets.
SELECT items.code, CAST(items.count AS DOUBLE) / segments.baskets AS share
FROM {{ items }} AS items
INNER JOIN (SELECT segment_no, COUNT(*) AS baskets FROM {{ baskets }} AS baskets GROUP BY segment_no) AS segments
    ON items.segment_no = segments.segment_no
ORDER BY items.customers DESC, items.code
LIMIT {{ limit }}

-- step: after_first
-- Reads the events. Returns a, seconds, later_visit, baskets: the visits that follow each customer's first purchase of a.
SELECT events.code AS a, events.seconds, follows.later_visit, follows.baskets
FROM {{ events }} AS events
INNER JOIN {{ follows }} AS follows ON events.visit = follows.visit
WHERE events.previous = -{{ never }}

-- step: screened
-- Reads what follows first purchases. Returns a, b, surprise: a quick estimate that knows neither seasons nor habits.
SELECT a, b, ROUND({{ evidence("customers", "expected") }}, 6) AS surprise
FROM (
    SELECT pairs.*, exposures.baskets * searched.share AS expected
    FROM (
        SELECT firsts.a, later.code AS b, COUNT(*) AS customers
        FROM (SELECT * FROM {{ after_first }} AS firsts WHERE a % {{ slices }} = {{ slice }}) AS firsts
        -- Only the first b after it counts.
        INNER JOIN {{ events }} AS later ON firsts.later_visit = later.visit AND later.previous <= firsts.seconds
        GROUP BY firsts.a, later.code
        HAVING COUNT(*) >= {{ fewest_customers }}
    ) AS pairs
    INNER JOIN (SELECT a, SUM(baskets) AS baskets FROM {{ after_first }} AS firsts GROUP BY a) AS exposures ON pairs.a = exposures.a
    INNER JOIN {{ searched }} AS searched ON pairs.b = searched.code
    WHERE pairs.a <> pairs.b
) AS estimated
WHERE {{ evidence("customers", "expected") }} > {{ least_surprise }}

-- step: candidates
-- Reads the screened pairs and the events. Returns pair, a, b: the best {{ limit }}, and the items that are bought again.
SELECT CAST(ROW_NUMBER() OVER (ORDER BY a, b) AS INTEGER) AS pair, a, b
FROM (
    SELECT a, b FROM (SELECT a, b FROM {{ screened }} AS screened ORDER BY surprise DESC, a, b LIMIT {{ limit }}) AS best
    UNION ALL
    SELECT code, code
    FROM {{ events }} AS events
    WHERE seconds - previous <= {{ span }}
    GROUP BY code
    HAVING COUNT(DISTINCT customer_no) >= {{ fewest_customers }}
) AS pairs

-- step: judged
-- Reads the candidates and the events. Returns each pair with each judged purchase of its a.
SELECT pairs.pair, pairs.a, pairs.b, events.visit, events.customer_no, events.seconds, events.next_judged
FROM {{ candidates }} AS pairs
INNER JOIN {{ events }} AS events ON pairs.a = events.code
WHERE events.is_judged AND pairs.pair % {{ slices }} = {{ slice }}

-- step: covered
-- Reads those purchases. Returns pair, customer_no, baskets, rates: the covered baskets, and the sum of b's rates in them.
-- A visit is counted for the last purchase before it.
SELECT spans.pair, spans.customer_no, SUM(spans.baskets) AS baskets, COALESCE(SUM(spans.baskets * rates.rate), 0) AS rates
FROM (
    SELECT judged.pair, judged.customer_no, judged.b, follows.period, follows.baskets
    FROM {{ judged }} AS judged
    INNER JOIN {{ follows }} AS follows ON judged.visit = follows.visit AND follows.later_seconds <= judged.next_judged
    WHERE judged.a <> judged.b
) AS spans
LEFT JOIN {{ rates }} AS rates ON spans.b = rates.code AND spans.period = rates.period
GROUP BY spans.pair, spans.customer_no

-- step: followed
-- Reads those purchases and the events. Returns pair, customer_no, wait, baskets for each b within the span after one.
-- `wait` is set for the first b after each purchase, and `baskets` for the last purchase before each b.
SELECT
    judged.pair,
    judged.customer_no,
    CASE WHEN later.previous <= judged.seconds THEN later.seconds - judged.seconds END AS wait,
    CASE WHEN later.seconds <= judged.next_judged THEN later.baskets ELSE 0 END AS baskets
FROM {{ judged }} AS judged
INNER JOIN {{ events }} AS later ON judged.customer_no = later.customer_no AND judged.b = later.code
WHERE later.seconds > judged.seconds AND later.seconds <= judged.seconds + {{ span }}
    AND (later.previous <= judged.seconds OR later.seconds <= judged.next_judged)

-- step: buyers
-- Reads those purchases. Returns pair, b, customer_no: who has a judged purchase of each pair's a.
SELECT DISTINCT pair, b, customer_no FROM {{ judged }} AS judged

-- step: again
-- Reads the candidates and the events. Returns pair, tried, hits, expected: of the customers who came back after their first
-- purchase of an item, those who bought it again. Over all its purchases, chance would repeat any staple too.
WITH firsts AS MATERIALIZED (
    SELECT pairs.pair, events.code, events.visit, events.customer_no, events.seconds
    FROM {{ candidates }} AS pairs
    INNER JOIN {{ events }} AS events ON pairs.a = events.code
    WHERE pairs.a = pairs.b AND events.previous = -{{ never }}
)

SELECT spans.pair, COUNT(*) AS tried, COUNT(repeats.pair) AS hits, SUM({{ any_of("spans.baskets", "spans.rates") }}) AS expected
FROM (
    SELECT later.pair, later.customer_no, SUM(later.baskets) AS baskets, COALESCE(SUM(later.baskets * rates.rate), 0) AS rates
    FROM (
        SELECT firsts.*, follows.period, follows.baskets FROM firsts INNER JOIN {{ follows }} AS follows ON firsts.visit = follows.visit
    ) AS later
    LEFT JOIN {{ rates }} AS rates ON later.code = rates.code AND later.period = rates.period
    GROUP BY later.pair, later.customer_no
) AS spans
LEFT JOIN (
    SELECT firsts.pair, firsts.customer_no
    FROM firsts
    INNER JOIN {{ events }} AS later ON firsts.customer_no = later.customer_no AND firsts.code = later.code AND firsts.seconds = later.previous
    WHERE later.seconds - later.previous <= {{ span }}
) AS repeats ON spans.pair = repeats.pair AND spans.customer_no = repeats.customer_no
GROUP BY spans.pair

-- step: tested
-- Returns pair, buyers, customers, median_days, and for the test tried, hits, expected.
-- `liking` is how many times b's usual rate a customer buys it at outside the covered visits.
-- The higher of their own and that of all buyers of a holds, and never less than 1.
WITH wanted AS MATERIALIZED (
    SELECT DISTINCT buyers.customer_no, buyers.b
    FROM {{ buyers }} AS buyers
    SEMI JOIN (SELECT pair FROM {{ candidates }} AS pairs WHERE a <> b) AS different ON buyers.pair = different.pair
),

usual AS (
    SELECT periods.customer_no, periods.b, SUM(periods.baskets * rates.rate) AS rates
    FROM (
        SELECT wanted.customer_no, wanted.b, periods.period, periods.baskets
        FROM wanted
        INNER JOIN (
            SELECT customer_no, period, SUM(baskets) AS baskets FROM {{ visits }} AS visits GROUP BY customer_no, period
        ) AS periods ON wanted.customer_no = periods.customer_no
    ) AS periods
    LEFT JOIN {{ rates }} AS rates ON periods.b = rates.code AND periods.period = rates.period
    GROUP BY periods.customer_no, periods.b
),

by_customer AS (
    SELECT
        buyers.pair,
        inside.baskets IS NOT NULL AS has_followed,
        covered.baskets AS covered,
        covered.rates AS rates_inside,
        COALESCE(bought.baskets, 0) - COALESCE(inside.baskets, 0) AS bought_outside,
        COALESCE(usual.rates, 0) - COALESCE(covered.rates, 0) AS rates_outside
    FROM {{ buyers }} AS buyers
    LEFT JOIN {{ covered }} AS covered ON buyers.pair = covered.pair AND buyers.customer_no = covered.customer_no
    LEFT JOIN (
        SELECT pair, customer_no, SUM(baskets) AS baskets FROM {{ followed }} AS followed GROUP BY pair, customer_no
    ) AS inside ON buyers.pair = inside.pair AND buyers.customer_no = inside.customer_no
    LEFT JOIN usual ON buyers.customer_no = usual.customer_no AND buyers.b = usual.b
    LEFT JOIN (
        SELECT customer_no, code, SUM(baskets) AS baskets FROM {{ events }} AS events GROUP BY customer_no, code
    ) AS bought ON buyers.customer_no = bought.customer_no AND buyers.b = bought.code
),

liked AS (
    SELECT
        *,
        GREATEST(
            1,
            bought_outside / GREATEST(rates_outside, 1e-9),
            SUM(bought_outside) OVER (PARTITION BY pair) / GREATEST(SUM(rates_outside) OVER (PARTITION BY pair), 1e-9)
        ) AS liking
    FROM by_customer
)

SELECT
    summed.pair, summed.buyers, summed.customers, waits.median_days,
    COALESCE(again.tried, summed.came_back) AS tried,
    COALESCE(again.hits, summed.customers) AS hits,
    COALESCE(again.expected, summed.expected) AS expected
FROM (
    SELECT
        pair,
        COUNT(*) AS buyers,
        COUNT(covered) AS came_back,
        COUNT(CASE WHEN has_followed THEN 1 END) AS customers,
        SUM(CASE WHEN covered > 0 THEN {{ any_of("covered", "liking * rates_inside") }} END) AS expected
    FROM liked
    GROUP BY pair
) AS summed
INNER JOIN (SELECT pair, MEDIAN(CAST(wait AS DOUBLE)) / 86400 AS median_days FROM {{ followed }} AS followed GROUP BY pair) AS waits
    ON summed.pair = waits.pair
LEFT JOIN {{ again }} AS again ON summed.pair = again.pair

-- step: table
-- The result table `next_purchases`. Other items come first, and buying again after those.
{% set evidence = binomial_evidence("tested.hits", "tested.expected", "tested.tried") %}
SELECT
    {{ segment("names") }}
    CAST(ROW_NUMBER() OVER (
        PARTITION BY item.segment_no ORDER BY pairs.a = pairs.b, ROUND({{ evidence }}, 6) DESC, item.item, later.item
    ) AS INTEGER) AS rank,
    item.item, later.item AS next_item, item.label, later.label AS next_label,
    tested.customers,
    CAST(tested.customers AS DOUBLE) / tested.buyers AS confidence,
    tested.hits / tested.expected AS adjusted_lift,
    tested.median_days,
    {{ adjusted_p("-" ~ evidence, "item.log_tests") }} AS adjusted_p
FROM {{ tested }} AS tested
INNER JOIN {{ candidates }} AS pairs ON tested.pair = pairs.pair
INNER JOIN {{ items }} AS item ON pairs.a = item.code
INNER JOIN {{ items }} AS later ON pairs.b = later.code
{{ join_segment_names(segment_names, "item") }}
WHERE tested.hits >= {{ fewest_customers }} AND {{ is_significant(adjusted_p("-" ~ evidence, "item.log_tests")) }}
