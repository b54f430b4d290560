-- Reads the pairs counted without the baskets over {{ longest }} items. Returns them with those added.
-- There are fewer long baskets than the minimum count, so they cannot make a pair frequent alone, and
-- only need to be searched for the pairs that came close.
WITH long_lines AS MATERIALIZED (
    SELECT basket_no, UNNEST(items) AS code
    FROM (
        SELECT ROW_NUMBER() OVER () AS basket_no, items
        FROM {{ baskets }} AS baskets
        WHERE LEN(items) > {{ longest }}
    ) AS long_baskets
)

SELECT pairs.prefix, pairs.sibling, pairs.count + COUNT(commoner.code) AS count
FROM {{ pairs }} AS pairs
LEFT JOIN long_lines AS rarer ON pairs.prefix = rarer.code
LEFT JOIN long_lines AS commoner ON pairs.sibling = commoner.code AND rarer.basket_no = commoner.basket_no
GROUP BY pairs.prefix, pairs.sibling, pairs.count
