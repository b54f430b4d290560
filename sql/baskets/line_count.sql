-- Reads the codes. Returns the number of lines that hold an item.
SELECT CAST(COALESCE(SUM(lines), 0) AS BIGINT) FROM {{ codes }} AS codes
