{# What each customer has bought, and when. Under --by, a customer has another number in each segment. #}
{% from "findings/macros" import is_charge %}
{% from "segments" import same_segment_no %}

-- step: placeholders
-- Reads the baskets. Returns the customers with too many to be one person, such as a till's default card.
WITH counted AS MATERIALIZED (
    SELECT customer, COUNT(*) AS baskets FROM {{ baskets }} AS baskets WHERE customer IS NOT NULL GROUP BY customer
)

SELECT customer, baskets
FROM counted
WHERE baskets >= {{ surely_from }} OR (baskets >= {{ suspect_from }} AND baskets > {{ over_median }} * (SELECT MEDIAN(baskets) FROM counted))

-- step: baskets
-- Reads the baskets. Returns basket_no, customer_no, segment_no, basket, seconds of each customer's latest {{ most_baskets }}.
SELECT
    CAST(ROW_NUMBER() OVER (ORDER BY segment_no, basket) AS INTEGER) AS basket_no,
    CAST(DENSE_RANK() OVER (ORDER BY segment_no, customer) AS INTEGER) AS customer_no,
    segment_no, basket, seconds
FROM (
    SELECT baskets.*, ROW_NUMBER() OVER (PARTITION BY segment_no, baskets.customer ORDER BY seconds DESC NULLS LAST, basket DESC) AS age
    FROM {{ baskets }} AS baskets
    ANTI JOIN {{ placeholders }} AS placeholders ON baskets.customer = placeholders.customer
    WHERE baskets.customer IS NOT NULL{{ " AND seconds IS NOT NULL" if needs_times else "" }}
) AS aged
WHERE age <= {{ most_baskets }}

-- step: purchases
-- Reads the lines and the customers' baskets. Returns basket_no, customer_no, seconds, code: each item of a basket once.
SELECT DISTINCT baskets.basket_no, baskets.customer_no, baskets.seconds, codes.code
FROM {{ lines }} AS lines
INNER JOIN {{ baskets }} AS baskets ON lines.basket = baskets.basket {{ same_segment_no("lines", "baskets") }}
INNER JOIN {{ codes }} AS codes ON lines.item = codes.item {{ same_segment_no("lines", "codes") }}

-- step: item_counts
-- Reads the purchases. Returns code, segment_no, item, count.
SELECT codes.code, codes.segment_no, codes.item, counted.count
FROM (SELECT code, COUNT(*) AS count FROM {{ purchases }} AS purchases GROUP BY code) AS counted
INNER JOIN {{ codes }} AS codes ON counted.code = codes.code

-- step: items
-- Reads the purchases and the labelled items. Returns those that enough customers buy and that are no charge, with
-- `log_tests`, the log of the number of ordered pairs that they could form.
SELECT *, LN(SUM(in_segment) OVER ()) AS log_tests
FROM (
    SELECT items.*, buyers.customers, CAST(COUNT(*) OVER (PARTITION BY items.segment_no) AS DOUBLE) AS in_segment
    FROM {{ items }} AS items
    INNER JOIN (
        SELECT code, COUNT(DISTINCT customer_no) AS customers FROM {{ purchases }} AS purchases GROUP BY code
    ) AS buyers ON items.code = buyers.code
    WHERE buyers.customers >= {{ fewest_customers }} AND NOT {{ is_charge("items.label") }}
) AS bought

-- step: of_items
-- Reads a table with codes. Returns the rows of some items.
SELECT listed.* FROM {{ table }} AS listed SEMI JOIN {{ items }} AS items ON listed.code = items.code
