-- LEVEL 1. Reads the item counts and the minimum counts. Returns the frequent items.
--
-- In every level, a row is an itemset: its `prefix`, which is a row of the level below, plus its `last_item`.
-- Items are added from the rarest to the commonest. A single item's id is its code, and 0 is the empty set.
SELECT
    counts.code AS id,
    counts.segment_no,
    1 AS size,
    0 AS prefix,
    0 AS sibling,
    counts.code AS last_item,
    counts.item,
    [counts.item] AS items,
    counts.count,
    min_counts.baskets AS prefix_count
FROM {{ counts }} AS counts
INNER JOIN {{ min_counts }} AS min_counts
    ON counts.segment_no = min_counts.segment_no AND counts.count >= min_counts.min_count
