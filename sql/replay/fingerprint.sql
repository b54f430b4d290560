-- Returns n, checksum: the number of rows, and a sum over them that does not depend on their order.
SELECT
    COUNT(*) AS n,
    CAST(COALESCE(SUM(CAST(HASH({{ columns | map("quote") | join(", ") }}) % 1000000007 AS BIGINT)), 0) AS BIGINT) AS checksum
FROM {{ relation }} AS checked
