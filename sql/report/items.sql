{% from "report/parts" import join_parts %}
-- Reads the items. Returns the frequent ones of each part, and its {{ best_sellers }} best sellers in any case, commonest first.
SELECT part, item, item_key, label, count, namesakes
FROM (
    SELECT
        parts.part, parts.min_count, items.item, CAST(items.item AS VARCHAR) AS item_key, items.label, items.count,
        COUNT(*) OVER (PARTITION BY parts.part, items.label) AS namesakes,
        ROW_NUMBER() OVER (PARTITION BY parts.part ORDER BY items.count DESC, items.item) AS place
    FROM {{ items }} AS items
    {{ join_parts(parts, segmented, "items") }}
) AS ranked
WHERE count >= min_count OR place <= {{ best_sellers }}
ORDER BY part, place
