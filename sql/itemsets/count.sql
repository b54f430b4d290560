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
    FROM {{ candidates }} AS candidates
    -- Outer joins, so that no planner starts by joining the two sides on `block` alone.
    LEFT JOIN {{ bitmaps }} AS a ON candidates.prefix = a.itemset
    LEFT JOIN {{ bitmaps }} AS b ON candidates.sibling = b.itemset AND a.block = b.block
) AS blocks
GROUP BY prefix, sibling
HAVING SUM(baskets) >= {{ min_count }}
