{# Orders that were loaded more than once. #}

-- step: sample
-- Reads some baskets. Returns segment_no, items of a sample. Equal baskets are in it or out of it together.
SELECT segment_no, LIST_SORT(items) AS items
FROM {{ baskets }} AS baskets
{% if every > 24 %}
-- The length is much quicker to test than the sum.
WHERE CASE WHEN LEN(items) % 8 = {{ usual_length % 8 }} THEN LIST_SUM(items) % {{ every // 8 }} = 0 ELSE FALSE END
{% else %}
WHERE LIST_SUM(items) % {{ every }} = 0
{% endif %}

-- step: repeats
-- Reads that sample. Returns segment_no, times, orders: how many of the different orders occur once, twice and so on.
-- Orders that could well be equal by coincidence are left out.
SELECT segment_no, times, COUNT(*) AS orders
FROM (
    SELECT lines.segment_no, lines.times
    FROM (
        SELECT order_no, segment_no, times, UNNEST(items) AS code
        FROM (
            SELECT ROW_NUMBER() OVER () AS order_no, segment_no, items, COUNT(*) AS times
            FROM {{ sample }} AS sampled
            GROUP BY segment_no, items
        ) AS different
    ) AS lines
    INNER JOIN {{ counts }} AS counts ON lines.code = counts.code
    INNER JOIN {{ segments }} AS segments ON lines.segment_no = segments.segment_no
    GROUP BY lines.order_no, lines.segment_no, lines.times
    HAVING LN(MAX(segments.baskets)) + SUM(LN(counts.count / segments.baskets)) < LN({{ coincidence }})
) AS telling
GROUP BY segment_no, times
