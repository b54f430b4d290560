-- Reads itemsets and the items asked for. Returns the ids of the itemsets that hold one of them.
SELECT DISTINCT members.id
FROM (SELECT id, UNNEST(items) AS item FROM {{ itemsets }} AS itemsets) AS members
INNER JOIN {{ wanted }} AS wanted ON members.item = wanted.item
