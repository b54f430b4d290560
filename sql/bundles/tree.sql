{% from "results/segment" import same_segment %}
-- Reads the stored itemsets. Returns them as a prefix tree, so that subsets are found by integer joins:
-- `parent` is the set without its last item (0 for the empty set), and `newest` that item's own itemset.
SELECT
    whole.itemset_id AS id,
    whole.size,
    whole.count,
    COALESCE(parent.itemset_id, 0) AS parent,
    single.itemset_id AS newest
FROM {{ itemsets }} AS whole
INNER JOIN (SELECT * FROM {{ itemsets }} AS itemsets WHERE size = 1) AS single
    ON whole.items[whole.size] = single.items[1] {{ same_segment(segmented, "whole", "single") }}
LEFT JOIN {{ itemsets }} AS parent
    ON whole.items[1:whole.size - 1] = parent.items {{ same_segment(segmented, "whole", "parent") }}
WHERE whole.size = 1 OR parent.itemset_id IS NOT NULL
