-- The result table `segments`.
SELECT names.segment, minimums.baskets, minimums.min_count
FROM {{ minimums }} AS minimums
INNER JOIN {{ segment_names }} AS names ON minimums.segment_no = names.segment_no
