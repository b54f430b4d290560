-- Reads the counted candidates and the level below. Returns the frequent ones as level {{ size }}.
SELECT
    CAST({{ last_id }} + ROW_NUMBER() OVER () AS INTEGER) AS id,
    a.segment_no,
    {{ size }} AS size,
    counted.prefix,
    counted.sibling,
    b.last_item,
    b.item,
    LIST_APPEND(a.items, b.item) AS items,
    counted.count,
    a.count AS prefix_count
FROM {{ counted }} AS counted
INNER JOIN {{ below }} AS a ON counted.prefix = a.id
INNER JOIN {{ below }} AS b ON counted.sibling = b.id
{% if segmented %}
INNER JOIN {{ minimums }} AS minimums ON a.segment_no = minimums.segment_no AND counted.count >= minimums.min_count
{% endif %}
{% if related and size == 2 %}
-- An item with its own group is no finding. Pruning then keeps the pair out of every larger itemset.
ANTI JOIN (
    SELECT item, ancestor FROM {{ related }} AS upward
    UNION ALL
    SELECT ancestor, item FROM {{ related }} AS downward
) AS related ON a.item = related.item AND b.item = related.ancestor
{% endif %}
WHERE counted.count >= {{ min_count }}
LIMIT {{ room + 1 }}
