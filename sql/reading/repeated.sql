-- Reads a source. Returns a row if a key occurs more than once.
SELECT COUNT(*) FROM {{ source }} AS source
WHERE {{ columns[0] | quote }} IS NOT NULL
GROUP BY {{ columns | map("quote") | join(", ") }}
HAVING COUNT(*) > 1
LIMIT 1
