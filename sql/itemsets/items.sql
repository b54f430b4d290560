-- Level 1. Reads the item counts and the minimums. Returns the frequent items as a level.
-- A level's row is its `prefix`, a row of the level below, plus `last_item`. Items are added rarest
-- first, which is by falling code. The id of a single item is its code, and 0 is the empty set.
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
    minimums.baskets AS prefix_count
FROM {{ counts }} AS counts
INNER JOIN {{ minimums }} AS minimums
    ON counts.segment_no = minimums.segment_no AND counts.count >= minimums.min_count
