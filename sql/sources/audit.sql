-- Reads the keyed lines. Returns reason, lines: every line under one reason.
SELECT
    CASE WHEN no_basket THEN 'no_basket' WHEN no_item THEN 'no_item' ELSE 'used' END AS reason,
    CAST(SUM(lines) AS BIGINT) AS lines
FROM (
    SELECT basket IS NULL AS no_basket, item IS NULL AS no_item, COUNT(*) AS lines
    FROM {{ keyed }} AS keyed
    GROUP BY 1, 2
) AS kinds
GROUP BY 1
