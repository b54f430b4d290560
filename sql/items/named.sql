-- Reads the items and some names. Returns name, item: the items with that key or, failing that, that label.
WITH known AS (
    SELECT DISTINCT item, CAST(item AS VARCHAR) AS key_text, label FROM {{ items }} AS items
)

SELECT names.name, known.item
FROM {{ names }} AS names
INNER JOIN known ON names.name = known.key_text
UNION ALL
SELECT names.name, known.item
FROM {{ names }} AS names
INNER JOIN known ON names.name = known.label
ANTI JOIN known AS keyed ON names.name = keyed.key_text
