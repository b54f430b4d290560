-- Reads a level and new counts for some of its itemsets. Returns the level with those counts.
SELECT
    level.id, level.segment_no, level.size, level.prefix, level.sibling, level.last_item, level.item, level.items,
    COALESCE(counts.count, level.count) AS count,
    level.prefix_count
FROM {{ level }} AS level
LEFT JOIN {{ counts }} AS counts ON level.id = counts.id
