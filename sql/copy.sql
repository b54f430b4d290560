-- The rows as they are.
SELECT * FROM {{ relation }} AS original
