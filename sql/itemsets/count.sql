{% from "tuning" import spread %}
-- COUNT, from level 3. Reads the candidates and the bitmaps of the level below. Returns prefix, sibling,
-- count. A basket holds a candidate if it holds both halves, which is one AND per 64 baskets.
SELECT prefix, sibling, CAST(SUM(baskets) AS BIGINT) AS count
FROM (
    SELECT
        candidates.prefix,
        candidates.sibling,
        {% for word in range(words) %}
        {{ "+ " if word else "" }}CAST(BIT_COUNT(a.word_{{ word }} & b.word_{{ word }}) AS INTEGER)
        {% endfor %}
        AS baskets
    FROM {{ spread(bitmaps) if candidates.rows > 20000 else bitmaps }} AS a
    INNER JOIN {{ candidates }} AS candidates ON a.itemset = candidates.prefix
    INNER JOIN {{ bitmaps }} AS b ON candidates.sibling = b.itemset AND a.block = b.block
) AS blocks
GROUP BY prefix, sibling
HAVING SUM(baskets) >= {{ min_count }}
