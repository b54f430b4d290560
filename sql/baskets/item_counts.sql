-- Returns code, segment_no, item, count: the number of baskets that hold each item.
{% if repeats %}
SELECT codes.code, codes.segment_no, codes.item, counts.count
FROM (
    SELECT code, COUNT(*) AS count
    FROM (SELECT UNNEST(items) AS code FROM {{ baskets }} AS baskets) AS lines
    GROUP BY code
) AS counts
INNER JOIN {{ codes }} AS codes ON counts.code = codes.code
{% else %}
-- No basket holds an item twice, so an item has as many baskets as lines.
SELECT code, segment_no, item, lines AS count FROM {{ codes }} AS codes
{% endif %}
