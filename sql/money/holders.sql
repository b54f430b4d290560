{% from "tuning" import spread %}
-- Reads the holders of the level below and of the items. Returns itemset, basket, value for level {{ size }}.
SELECT level.id AS itemset, below.basket, CAST(below.value + item.value AS DECIMAL(18, 6)) AS value
FROM {{ spread(below) }} AS below
INNER JOIN (SELECT id, prefix, last_item FROM {{ itemsets }} AS itemsets WHERE size = {{ size }}) AS level
    ON below.itemset = level.prefix
INNER JOIN {{ items }} AS item ON below.basket = item.basket AND level.last_item = item.itemset
