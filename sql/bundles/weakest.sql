-- Reads splits. Returns id, one, other: for each set, the split that explains most of its count.
SELECT id, one, other
FROM (
    SELECT splits.*, ROW_NUMBER() OVER (
        PARTITION BY splits.id ORDER BY CAST(one.count AS DOUBLE) * other.count DESC, splits.one
    ) AS place
    FROM {{ splits }} AS splits
    INNER JOIN {{ tree }} AS one ON splits.one = one.id
    INNER JOIN {{ tree }} AS other ON splits.other = other.id
) AS ranked
WHERE place = 1
