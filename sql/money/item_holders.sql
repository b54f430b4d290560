-- Reads the lines and the frequent itemsets. Returns itemset, basket, value: each frequent item's money in
-- each basket that holds it. As decimals, since a sum of floats depends on the order of the rows.
SELECT items.id AS itemset, lines.basket, CAST(SUM(CAST(lines.value AS DECIMAL(18, 6))) AS DECIMAL(18, 6)) AS value
FROM {{ lines }} AS lines
INNER JOIN (SELECT id, segment_no, item FROM {{ itemsets }} AS itemsets WHERE size = 1) AS items
    ON lines.item = items.item{{ " AND lines.segment_no = items.segment_no" if segmented else "" }}
GROUP BY items.id, lines.basket
