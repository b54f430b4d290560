-- Reads the items. Returns a few labels that hold the text $1, shortest first.
SELECT label
FROM {{ items }} AS items
WHERE STRPOS(LOWER(label), LOWER(CAST($1 AS VARCHAR))) > 0
GROUP BY label
ORDER BY LENGTH(label), label
LIMIT 5
