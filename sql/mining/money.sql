{# --value. An occurrence is an itemset in a basket. #}
{% from "segments" import same_segment_no %}
{% from "tuning" import in_parallel %}

-- step: item_occurrences
-- Reads the lines and the frequent itemsets. Returns itemset, basket, value: each frequent item's money in
-- each basket that holds it. As decimals, since a sum of floats depends on the order of the rows.
SELECT items.id AS itemset, lines.basket, CAST(SUM(CAST(lines.value AS DECIMAL(18, 6))) AS DECIMAL(18, 6)) AS value
FROM {{ lines }} AS lines
INNER JOIN (SELECT id, segment_no, item FROM {{ itemsets }} AS itemsets WHERE size = 1) AS items
    ON lines.item = items.item {{ same_segment_no("lines", "items") }}
GROUP BY items.id, lines.basket

-- step: occurrences
-- Reads the occurrences of the level below and of the items. Returns itemset, basket, value for level {{ size }}.
SELECT level.id AS itemset, below.basket, CAST(below.value + item.value AS DECIMAL(18, 6)) AS value
FROM {{ in_parallel(below) }} AS below
INNER JOIN (SELECT id, prefix, last_item FROM {{ itemsets }} AS itemsets WHERE size = {{ size }}) AS level
    ON below.itemset = level.prefix
INNER JOIN {{ items }} AS item ON below.basket = item.basket AND level.last_item = item.itemset

-- step: revenue
-- Reads a level's occurrences. Returns itemset, value: the money of each itemset over all its baskets.
SELECT itemset, CAST(SUM(value) AS DOUBLE) AS value FROM {{ occurrences }} AS occurrences GROUP BY itemset
