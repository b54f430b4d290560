-- Reads some pairs. Returns the number of distinct commoner items, the bits in all their bitmaps, and the
-- lines of their rarer items.
SELECT
    (SELECT COUNT(DISTINCT commoner) FROM {{ pairs }} AS pairs),
    CAST(SUM(bits) AS BIGINT),
    CAST(SUM(lines) AS BIGINT)
FROM (SELECT SUM(count) AS bits, MAX(prefix_count) AS lines FROM {{ pairs }} AS pairs GROUP BY rarer) AS rarer_items
