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
