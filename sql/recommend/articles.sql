-- Reads the names in a cart, and the items found for them. Returns an order line for each name, with the
-- name as its basket, so that the catalog can be joined as it was in the run.
SELECT names.name AS cart_entry, COALESCE(CAST(named.item AS VARCHAR), names.name) AS {{ column | quote }}
FROM {{ names }} AS names
LEFT JOIN {{ named }} AS named ON names.name = named.name
