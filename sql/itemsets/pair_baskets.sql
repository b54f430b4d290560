{% from "macros" import code_set, holds %}
{% from "tuning" import row_key %}
-- Reads the reduced baskets and some pairs. Returns basket_no, rarer, commoner: each basket's items that are
-- the rarer one of some pair, and those that are the commoner one, where there are at least {{ fewest }}.
SELECT basket_no, rarer, commoner
FROM (
    SELECT
        {{ row_key("baskets") }} AS basket_no,
        LIST_FILTER(baskets.items, LAMBDA code: {{ holds("wanted.rarer", "code") }}) AS rarer,
        LIST_FILTER(baskets.items, LAMBDA code: {{ holds("wanted.commoner", "code") }}) AS commoner
    FROM {{ baskets }} AS baskets
    CROSS JOIN (
        SELECT
            {{ code_set(pairs, "rarer", highest) }} AS rarer,
            {{ code_set(pairs, "commoner", highest) }} AS commoner
    ) AS wanted
    WHERE LEN(baskets.items) > {{ fewest }}
) AS reduced
WHERE LEN(commoner) >= {{ fewest }}
