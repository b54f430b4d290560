-- Reads the items found for a cart's names, and those names' lines after the catalog was joined.
-- Returns name, item: those items, and their groups where the run saw them.
SELECT name, item FROM {{ named }} AS named
UNION
SELECT lines.basket, items.item
FROM {{ lines }} AS lines
INNER JOIN {{ items }} AS items ON CAST(lines.item AS VARCHAR) = CAST(items.item AS VARCHAR)
