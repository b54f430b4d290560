{# What the next level would cost, and where a job that is too large comes from. #}
{% from "macros" import reaches %}

-- step: pair_candidates
-- Reads level 1. Returns the number of pairs of frequent items within the segments.
SELECT CAST(SUM(items * (items - 1)) AS BIGINT) // 2 AS pairs
FROM (SELECT COUNT(*) AS items FROM {{ level }} AS level GROUP BY segment_no) AS segments

-- step: forecast
-- Reads a level. Returns what joining it would give, with a row for each number of `certain` extensions.
-- An extension of a prefix is certain if every combination of the certain ones is bound to be frequent.
SELECT
    certain,
    COUNT(*) AS prefixes,
    CAST(SUM(extensions * (extensions - 1)) AS BIGINT) // 2 AS candidates
FROM (
    SELECT COUNT(*) AS extensions, COUNT(*) FILTER (WHERE is_certain) AS certain
    FROM (
        {% if is_thorough %}
        -- Each extension loses some of the prefix's baskets. At worst the losses add up, so take extensions,
        -- smallest loss first, while the baskets that are left still reach the minimum count.
        SELECT
            level.prefix,
            SUM(level.prefix_count - level.count) OVER (
                PARTITION BY level.prefix ORDER BY level.count DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
            ) <= level.prefix_count - min_counts.min_count AS is_certain
        FROM {{ level }} AS level
        INNER JOIN {{ min_counts }} AS min_counts ON level.segment_no = min_counts.segment_no
        {% else %}
        -- The quick test: the extension loses none of the prefix's baskets.
        SELECT prefix, count = prefix_count AS is_certain FROM {{ level }} AS level
        {% endif %}
    ) AS extensions
    GROUP BY prefix
) AS prefixes
GROUP BY certain

-- step: fullest_segment
-- Reads a level. Returns the segment with the most itemsets in it, and that segment's minimum count.
SELECT names.segment, min_counts.min_count
FROM (SELECT segment_no, COUNT(*) AS itemsets FROM {{ level }} AS level GROUP BY segment_no) AS segments
INNER JOIN {{ segment_names }} AS names ON segments.segment_no = names.segment_no
INNER JOIN {{ min_counts }} AS min_counts ON segments.segment_no = min_counts.segment_no
ORDER BY segments.itemsets DESC, names.segment_no
LIMIT 1

-- step: certain_rules
-- Reads the itemsets and their links. Returns a number of rules that meet the confidence for certain. An
-- antecedent is in no more baskets than any of its items. So one item that is rare enough vouches for every
-- antecedent that holds it.
SELECT COALESCE(SUM(POWER(2, size) - POWER(2, size - rare_items) - 1), 0) AS rules
FROM (
    SELECT MAX(itemsets.size) AS size, COUNT(*) AS rare_items
    FROM {{ links }} AS links
    INNER JOIN {{ itemsets }} AS itemsets ON links.itemset = itemsets.id
    INNER JOIN {{ items }} AS items ON links.dropped = items.id
    WHERE {{ reaches("itemsets.count", "items.count", confidence) }}
    GROUP BY links.itemset
) AS vouched
