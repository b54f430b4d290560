-- Reads the items. Returns label, count of those in at least {{ least }} baskets, commonest first.
SELECT MIN(label) AS label, CAST(SUM(count) AS BIGINT) AS baskets
FROM {{ items }} AS items
{% if not segmented %}
WHERE count >= {{ least }}
{% endif %}
GROUP BY item
HAVING SUM(count) >= {{ least }}
ORDER BY 2 DESC, 1
