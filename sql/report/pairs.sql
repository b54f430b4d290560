{% from "macros" import lift %}
{% from "report/parts" import join_parts %}
{% from "results/segment" import same_segment %}
-- Reads the frequent pairs, whether or not they gave a rule. Returns up to {{ most }} of each part:
-- the commonest, then each item's strongest in turn.
WITH pairs AS (
    SELECT
        parts.part, pairs.itemset_id, one.item AS one, other.item AS other, pairs.count,
        pairs.count * LN({{ lift("pairs.count", "one.count", "other.count", "parts.baskets") }}) AS strength
    FROM (SELECT * FROM {{ itemsets }} AS itemsets WHERE size = 2) AS pairs
    INNER JOIN {{ items }} AS one ON pairs.items[1] = one.item {{ same_segment(segmented, "pairs", "one") }}
    INNER JOIN {{ items }} AS other ON pairs.items[2] = other.item {{ same_segment(segmented, "pairs", "other") }}
    {{ join_parts(parts, segmented, "pairs") }}
),

ranked AS (
    SELECT
        *,
        ROW_NUMBER() OVER (PARTITION BY part ORDER BY count DESC, itemset_id) AS by_count,
        LEAST(
            ROW_NUMBER() OVER (PARTITION BY part, one ORDER BY strength DESC, itemset_id),
            ROW_NUMBER() OVER (PARTITION BY part, other ORDER BY strength DESC, itemset_id)
        ) AS in_item,
        COUNT(*) OVER (PARTITION BY part) AS stored_pairs
    FROM pairs
)

SELECT part, one, other, count, stored_pairs
FROM (
    SELECT *, ROW_NUMBER() OVER (
        PARTITION BY part
        ORDER BY CASE WHEN by_count * 4 <= {{ most }} THEN 0 ELSE in_item END, strength DESC, itemset_id
    ) AS place
    FROM ranked
) AS placed
WHERE place <= {{ most }}
ORDER BY part, place
