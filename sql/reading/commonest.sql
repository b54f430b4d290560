-- Reads lines or catalog rows. Returns item, fact, rivals: each item's commonest value in one column (of equally
-- common ones the first in sort order), and how many others it has. With one row per item, no join multiplies lines.
SELECT item, fact, rivals
FROM (
    SELECT
        item,
        fact,
        ROW_NUMBER() OVER (PARTITION BY item ORDER BY votes DESC, fact) AS place,
        COUNT(*) OVER (PARTITION BY item) - 1 AS rivals
    FROM (
        SELECT item, fact_{{ number }} AS fact, COUNT({{ "CASE WHEN passes THEN 1 END" if filtered else "*" }}) AS votes
        FROM {{ rows }} AS given
        WHERE item IS NOT NULL
        GROUP BY item, fact_{{ number }}
    ) AS counted
    WHERE CAST(fact AS VARCHAR) <> ''
) AS ranked
WHERE place = 1
