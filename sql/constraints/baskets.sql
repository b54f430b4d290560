{% from "macros" import code_set, holds %}
-- Reads the baskets and the items asked for. Returns the baskets that hold one of them.
SELECT baskets.segment_no, baskets.items
FROM {{ baskets }} AS baskets
CROSS JOIN (SELECT {{ code_set(targets, "id", highest) }} AS codes) AS targets
WHERE LEN(LIST_FILTER(baskets.items, LAMBDA code: {{ holds("targets.codes", "code") }})) > 0
