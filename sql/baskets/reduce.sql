{% from "macros" import code_set, holds %}
-- Transaction reduction. Reads the baskets and the frequent items. Returns items: the baskets with
-- only their frequent items, less those too short to hold a pair.
SELECT LIST_FILTER(baskets.items, LAMBDA code: {{ holds("frequent.codes", "code") }}) AS items
FROM {{ baskets }} AS baskets
CROSS JOIN (SELECT {{ code_set(frequent, "id", highest) }} AS codes) AS frequent
WHERE LEN(baskets.items) >= 2
