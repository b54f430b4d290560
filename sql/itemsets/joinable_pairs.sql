-- Reads level 2. Returns id, rarer, commoner of the pairs that have another pair to join with.
SELECT id, prefix AS rarer, last_item AS commoner
FROM (SELECT id, prefix, last_item, COUNT(*) OVER (PARTITION BY prefix) AS siblings FROM {{ level }} AS level) AS pairs
WHERE siblings > 1
