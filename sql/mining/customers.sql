{# Who bought each basket. #}
{% from "macros" import customer_id %}
{% from "segments" import segment, segment_no %}

-- step: named
-- Reads the lines. Returns segment_no, basket, customer, seconds: the customer as text, or NULL where it is blank,
-- and the time of the basket's latest line.
SELECT
    {{ segment_no("lines") }} AS segment_no,
    basket,
    {{ customer_id("MIN(CAST(customer AS VARCHAR))") }} AS customer,
    CAST({{ "FLOOR(EPOCH(MAX(time)))" if has_times else "NULL" }} AS BIGINT) AS seconds
FROM {{ lines }} AS lines
GROUP BY {{ segment("lines", "segment_no") }}basket

-- step: placeholder
-- Reads the baskets' customers. Returns the one with at least {{ least }} baskets, if there is one.
SELECT customer FROM {{ named }} AS named GROUP BY customer HAVING COUNT(customer) >= {{ least }}

-- step: buyers
-- Reads the baskets' customers. Returns basket, customer, customer_no, share: who bought each basket, and their
-- highest share of a segment's baskets. A basket without a customer gets a number of its own.
SELECT
    basket,
    MIN(customer) AS customer,
    DENSE_RANK() OVER (ORDER BY MIN(customer), CASE WHEN MIN(customer) IS NULL THEN basket END) AS customer_no,
    MAX(share) AS share
FROM (
    SELECT
        basket,
        customer,
        COUNT(customer) OVER (PARTITION BY segment_no, customer) / COUNT(*) OVER (PARTITION BY segment_no) AS share
    FROM (
        SELECT segment_no, basket, CASE WHEN placeholders.customer IS NULL THEN named.customer END AS customer
        FROM {{ named }} AS named
        LEFT JOIN {{ placeholders }} AS placeholders ON named.customer = placeholders.customer
    ) AS known
) AS shares
GROUP BY basket
