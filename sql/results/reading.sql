{# Ways into stored results that several commands share. #}
{% from "segments" import same_segment %}

-- step: segment
-- Reads the segments. Returns the one that is written $1. A date stands for its midnight.
SELECT segment
FROM {{ segments }} AS segments
WHERE COALESCE(CAST(segment AS VARCHAR), 'NULL') IN (CAST($1 AS VARCHAR), CAST($1 AS VARCHAR) || ' 00:00:00')
ORDER BY segment NULLS LAST
LIMIT 1

-- step: segment_names
-- Reads the segments. Returns their names as text.
SELECT COALESCE(CAST(segment AS VARCHAR), 'NULL') AS name FROM {{ segments }} AS segments ORDER BY segment

-- step: in_segment
-- Reads a result table and one segment. Returns that segment's rows.
SELECT result.*
FROM {{ table }} AS result
INNER JOIN {{ chosen }} AS chosen ON result.segment IS NOT DISTINCT FROM chosen.segment

-- step: prefix_tree
-- Reads the stored itemsets. Returns id, size, count, prefix, last_item, as the levels of a search have them.
SELECT
    whole.itemset_id AS id,
    whole.size,
    whole.count,
    COALESCE(prefix.itemset_id, 0) AS prefix,
    single.itemset_id AS last_item
FROM {{ itemsets }} AS whole
INNER JOIN (SELECT * FROM {{ itemsets }} AS itemsets WHERE size = 1) AS single
    ON whole.items[whole.size] = single.items[1] {{ same_segment("whole", "single") }}
LEFT JOIN {{ itemsets }} AS prefix
    ON whole.items[1:whole.size - 1] = prefix.items {{ same_segment("whole", "prefix") }}
WHERE whole.size = 1 OR prefix.itemset_id IS NOT NULL

-- step: longest
-- Reads itemsets. Returns the size of the longest.
SELECT COALESCE(MAX(size), 0) AS size FROM {{ itemsets }} AS itemsets

-- step: level
-- Reads itemsets. Returns those of {{ size }} items.
SELECT * FROM {{ itemsets }} AS itemsets WHERE size = {{ size }}
