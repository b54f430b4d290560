-- Reads itemsets and the minimums. Returns those that meet their segment's minimum count.
SELECT itemsets.*
FROM {{ itemsets }} AS itemsets
INNER JOIN {{ minimums }} AS minimums
    ON itemsets.segment_no = minimums.segment_no AND itemsets.count >= minimums.min_count
