-- Reads the carts and their recommendations. Returns the numbers that sum them up.
SELECT
    COUNT(DISTINCT cart) AS carts,
    (SELECT COUNT(*) FROM {{ recommendations }} AS offers WHERE rank = 1) AS served,
    COUNT(item) AS lines,
    COUNT(item) - COUNT(code) AS unknown_lines,
    MIN(CASE WHEN code IS NULL THEN CAST(item AS VARCHAR) END) AS unknown_item
FROM {{ carts }} AS carts
