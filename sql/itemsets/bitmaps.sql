-- Reads a level and the bitmaps of the level below. Returns the level's own bitmaps.
SELECT
    level.id AS itemset,
    a.block,
    {% for word in range(words) %}
    a.word_{{ word }} & b.word_{{ word }} AS word_{{ word }}{{ "," if not loop.last else "" }}
    {% endfor %}
FROM {{ level }} AS level
-- Outer joins, as in count.sql. A block that one side lacks is NULL and counts nothing.
LEFT JOIN {{ bitmaps }} AS a ON level.prefix = a.itemset
LEFT JOIN {{ bitmaps }} AS b ON level.sibling = b.itemset AND a.block = b.block
