-- JOIN. Reads a level. Returns prefix, sibling, last_item: two of its itemsets that differ only in their
-- last item. The first, plus the last item of the second, is a candidate for the next level.
SELECT a.id AS prefix, b.id AS sibling, b.last_item
FROM {{ level }} AS a
INNER JOIN {{ level }} AS b ON a.prefix = b.prefix AND a.last_item > b.last_item
