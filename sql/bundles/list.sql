{% from "results/segment" import same_segment %}
-- Reads the bundles. Returns the best of each segment with their labels, each with the number that match.
WITH measured AS (
    SELECT
        itemsets.itemset_id,
        {{ "itemsets.segment," if segmented else "" }}
        itemsets.items,
        itemsets.size,
        itemsets.count,
        itemsets.support,
        bundles.expected,
        itemsets.count - bundles.expected AS surplus,
        itemsets.count / bundles.expected AS lift,
        bundles.fisher_p{{ ", itemsets.value" if valued else "" }}
    FROM {{ bundles }} AS bundles
    INNER JOIN {{ itemsets }} AS itemsets ON bundles.id = itemsets.itemset_id
    {% if segment %}
    INNER JOIN {{ segment }} AS chosen ON itemsets.segment IS NOT DISTINCT FROM chosen.segment
    {% endif %}
),

members AS (
    SELECT itemset_id, {{ "segment," if segmented else "" }} UNNEST(items) AS item FROM measured
),

captions AS (
    SELECT members.itemset_id, STRING_AGG(items.label, ' + ' ORDER BY members.item) AS bundle
    FROM members
    INNER JOIN {{ items }} AS items ON members.item = items.item {{ same_segment(segmented, "members", "items") }}
    GROUP BY members.itemset_id
)

SELECT *
FROM (
    SELECT
        ROW_NUMBER() OVER (
            {{ "PARTITION BY measured.segment" if segmented else "" }}
            ORDER BY measured.{{ sort | quote }} DESC NULLS LAST, measured.surplus DESC, measured.itemset_id
        ) AS rank,
        captions.bundle,
        measured.*,
        COUNT(*) OVER () AS matching
    FROM measured
    INNER JOIN captions ON measured.itemset_id = captions.itemset_id
    {% for wanted in with_items %}
    SEMI JOIN (
        SELECT members.itemset_id FROM members INNER JOIN {{ wanted }} AS wanted ON members.item = wanted.item
    ) AS holding_{{ loop.index }} ON measured.itemset_id = holding_{{ loop.index }}.itemset_id
    {% endfor %}
) AS ranked
{% if limit %}
WHERE rank <= {{ limit }}
{% endif %}
ORDER BY {{ "segment, " if segmented else "" }}rank
