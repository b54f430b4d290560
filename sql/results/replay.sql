{# The check with which a replay script stops on other data. #}

-- step: fingerprint
-- Returns n, checksum: the number of rows, and a sum over them that does not depend on their order.
SELECT
    COUNT(*) AS n,
    CAST(COALESCE(SUM(CAST(HASH({{ columns | map("quote") | join(", ") }}) % 1000000007 AS BIGINT)), 0) AS BIGINT) AS checksum
FROM {{ relation }} AS checked

-- step: changed
-- Returns a row if the data is not what the script was written for.
SELECT n, checksum FROM {{ fingerprint }} AS fingerprint WHERE n <> {{ n }} OR checksum <> {{ checksum }}
