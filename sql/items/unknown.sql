-- Reads some names and the items found for them. Returns the names that found none.
SELECT names.name FROM {{ names }} AS names
ANTI JOIN {{ named }} AS named ON names.name = named.name
ORDER BY names.name
