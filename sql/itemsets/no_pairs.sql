-- Returns prefix, sibling, count, without any row.
SELECT 0 AS prefix, 0 AS sibling, CAST(0 AS BIGINT) AS count WHERE FALSE
