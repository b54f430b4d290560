-- Returns the number of rows.
SELECT COUNT(*) FROM {{ rows }} AS result
