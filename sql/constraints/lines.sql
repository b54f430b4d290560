-- Reads the counts of the items asked for. Returns their sum.
SELECT CAST(COALESCE(SUM(count), 0) AS BIGINT) FROM {{ counts }} AS counts
