-- Reads itemsets and their counts on some parts of the baskets. Returns segment_no, items, count: the sums.
SELECT itemsets.segment_no, itemsets.items, COALESCE(sums.count, 0) AS count
FROM {{ itemsets }} AS itemsets
LEFT JOIN (SELECT id, CAST(SUM(count) AS BIGINT) AS count FROM {{ counts }} AS counts GROUP BY id) AS sums
    ON itemsets.id = sums.id
