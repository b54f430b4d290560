{% from "results/segment" import same_segment %}
-- Reads the items. Returns, for each frequent item's own itemset, how large the search was in its
-- segment: id, baskets, frequent_items, segments.
WITH sizes AS (
    SELECT {{ "totals.segment," if segmented else "" }} totals.baskets, COUNT(*) AS frequent_items, COUNT(*) OVER () AS segments
    FROM {{ items }} AS items
    INNER JOIN {{ totals }} AS totals ON items.count >= totals.min_count {{ same_segment(segmented, "items", "totals") }}
    GROUP BY {{ "totals.segment," if segmented else "" }} totals.baskets
)

SELECT single.itemset_id AS id, sizes.baskets, sizes.frequent_items, sizes.segments
FROM {{ itemsets }} AS single
INNER JOIN sizes ON single.size = 1 {{ same_segment(segmented, "single", "sizes") }}
