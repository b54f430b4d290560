-- Reads the item counts of the parts. Returns those of the whole.
SELECT code, segment_no, item, CAST(SUM(count) AS BIGINT) AS count
FROM {{ counts }} AS counts
GROUP BY code, segment_no, item
