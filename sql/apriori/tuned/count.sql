{#
COUNT, on bitmaps. An itemset's bitmap has a bit for each basket, set where the basket holds it. It is stored as
itemset, block, is_whole, bits: in one row, or if it is very long in several. pair_bitmaps.sql makes those of level 2.
#}
{% from "apriori/tuned/bits" import common_bits, count_common_bits, same_block %}
{% from "tuning" import in_parallel %}

-- step: candidates
-- COUNT. Reads the candidates and the bitmaps of the level below. Returns prefix, sibling,
-- count. A basket holds a candidate if it holds the prefix and the sibling.
SELECT prefix, sibling, CAST(SUM(baskets) AS BIGINT) AS count
FROM (
    SELECT candidates.prefix, candidates.sibling, a.is_whole, {{ count_common_bits(["a", "b"], block_bits) }} AS baskets
    FROM {{ in_parallel(bitmaps) if candidates.rows > 20000 else bitmaps }} AS a
    INNER JOIN {{ candidates }} AS candidates ON a.itemset = candidates.prefix
    INNER JOIN {{ bitmaps }} AS b ON {{ same_block("b", "candidates.sibling", "a") }}
) AS blocks
{% if has_whole_bitmaps %}
-- Most candidates are one block and infrequent, and so need no group.
WHERE baskets >= {{ min_count }} OR NOT is_whole
{% endif %}
GROUP BY prefix, sibling
HAVING SUM(baskets) >= {{ min_count }}

-- step: next_bitmaps
-- Reads a level and the bitmaps of the level below. Returns the level's own bitmaps.
SELECT level.id AS itemset, a.block, a.is_whole, {{ common_bits(["a", "b"], block_bits) }} AS bits
FROM {{ bitmaps }} AS a
INNER JOIN {{ level }} AS level ON a.itemset = level.prefix
INNER JOIN {{ bitmaps }} AS b ON {{ same_block("b", "level.sibling", "a") }}
