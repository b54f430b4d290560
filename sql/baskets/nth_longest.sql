-- Reads the baskets. Returns the length of the one at place {{ place }}, longest first.
SELECT LEN(items) AS n FROM {{ baskets }} AS baskets ORDER BY n DESC LIMIT 1 OFFSET {{ place - 1 }}
