-- Reads a level. Returns the segment with the most itemsets in it, and that segment's minimum count.
SELECT names.segment, minimums.min_count
FROM (SELECT segment_no, COUNT(*) AS itemsets FROM {{ level }} AS level GROUP BY segment_no) AS segments
INNER JOIN {{ segment_names }} AS names ON segments.segment_no = names.segment_no
INNER JOIN {{ minimums }} AS minimums ON segments.segment_no = minimums.segment_no
ORDER BY segments.itemsets DESC, names.segment_no
LIMIT 1
