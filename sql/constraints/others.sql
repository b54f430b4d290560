-- Reads itemsets. Returns id, segment_no, items of those that hold no item asked for.
SELECT itemsets.id, itemsets.segment_no, itemsets.items
FROM {{ itemsets }} AS itemsets
ANTI JOIN {{ holding }} AS holding ON itemsets.id = holding.id
