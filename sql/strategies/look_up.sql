-- Reads candidates and counted itemsets. Returns prefix, sibling, segment_no, items, count of each
-- candidate. The count is NULL where nobody has counted it yet.
SELECT wanted.prefix, wanted.sibling, wanted.segment_no, wanted.items, known.count
FROM (
    SELECT candidates.prefix, candidates.sibling, a.segment_no, LIST_APPEND(a.items, b.item) AS items
    FROM {{ candidates }} AS candidates
    INNER JOIN {{ level }} AS a ON candidates.prefix = a.id
    INNER JOIN {{ level }} AS b ON candidates.sibling = b.id
) AS wanted
LEFT JOIN (SELECT segment_no, items, count FROM {{ known }} AS known WHERE LEN(items) = {{ size }}) AS known
    ON wanted.segment_no = known.segment_no AND wanted.items = known.items
