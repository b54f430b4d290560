-- Reads counted itemsets and the codes. Returns prefix, sibling, count of the pairs among them.
SELECT rarer.code AS prefix, commoner.code AS sibling, known.count
FROM {{ known }} AS known
INNER JOIN {{ codes }} AS rarer ON known.items[1] = rarer.item AND known.segment_no = rarer.segment_no
INNER JOIN {{ codes }} AS commoner ON known.items[2] = commoner.item AND known.segment_no = commoner.segment_no
WHERE LEN(known.items) = 2
