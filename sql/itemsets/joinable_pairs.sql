-- Reads level 2. Returns id, rarer, commoner and the counts of the pairs that have another pair to join with.
SELECT id, prefix AS rarer, last_item AS commoner, count, prefix_count
FROM (SELECT id, prefix, last_item, count, prefix_count, COUNT(*) OVER (PARTITION BY prefix) AS siblings FROM {{ level }} AS level) AS pairs
WHERE siblings > 1
