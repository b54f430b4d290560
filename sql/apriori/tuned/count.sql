{#
COUNT, on bitmaps. An itemset's bitmap has a bit for each basket, set where the basket holds it. It is stored as
rows of itemset, block, word_0, word_1 and so on. pair_bitmaps.sql makes those of level 2.
#}
{% from "tuning" import in_parallel %}

-- step: candidates
-- COUNT. Reads the candidates and the bitmaps of the level below. Returns prefix, sibling,
-- count. A basket holds a candidate if it holds the prefix and the sibling: one AND per 64 baskets.
SELECT prefix, sibling, CAST(SUM(baskets) AS BIGINT) AS count
FROM (
    SELECT
        candidates.prefix,
        candidates.sibling,
        {% for word in range(words) %}
        {{ "+ " if word else "" }}CAST(BIT_COUNT(a.word_{{ word }} & b.word_{{ word }}) AS INTEGER)
        {% endfor %}
        AS baskets
    FROM {{ in_parallel(bitmaps) if candidates.rows > 20000 else bitmaps }} AS a
    INNER JOIN {{ candidates }} AS candidates ON a.itemset = candidates.prefix
    INNER JOIN {{ bitmaps }} AS b ON candidates.sibling = b.itemset AND a.block = b.block
) AS blocks
GROUP BY prefix, sibling
HAVING SUM(baskets) >= {{ min_count }}

-- step: next_bitmaps
-- Reads a level and the bitmaps of the level below. Returns the level's own bitmaps.
SELECT
    level.id AS itemset,
    a.block,
    {% for word in range(words) %}
    a.word_{{ word }} & b.word_{{ word }} AS word_{{ word }}{{ "," if not loop.last else "" }}
    {% endfor %}
FROM {{ bitmaps }} AS a
INNER JOIN {{ level }} AS level ON a.itemset = level.prefix
INNER JOIN {{ bitmaps }} AS b ON level.sibling = b.itemset AND a.block = b.block
