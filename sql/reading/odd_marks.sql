-- Reads the marks. Returns the first that is a count, and the first that cannot be read.
SELECT DISTINCT ON (is_count) is_count, number, place, mark
FROM {{ marks }} AS marks
WHERE mark IS NOT NULL
ORDER BY is_count, number, place
