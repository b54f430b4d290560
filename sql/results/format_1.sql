{# Turns results of format 1 back into the work tables of a run, so that they can be tested as a run's are. #}
{% from "offers/macros" import pair_score, usual_weight %}
{% from "segments" import join_segment, same_segment, segment %}

-- step: segments
-- Reads the totals. Returns them as minimum counts, with the segments' names.
SELECT
    CAST(ROW_NUMBER() OVER (ORDER BY {{ segment() }}baskets) AS INTEGER) AS segment_no,
    {{ segment() }}baskets,
    baskets AS lines,
    min_count,
    CAST(NULL AS BIGINT) AS max_length,
    FALSE AS is_raised
FROM {{ totals }} AS totals

-- step: itemsets
-- Reads the stored itemsets. Returns them as the rows of levels. A pair's `sibling` is its last item.
SELECT
    whole.itemset_id AS id,
    segments.segment_no,
    whole.size,
    COALESCE(prefix.itemset_id, 0) AS prefix,
    single.itemset_id AS sibling,
    single.itemset_id AS last_item,
    single.items[1] AS item,
    whole.items,
    whole.count
FROM {{ itemsets }} AS whole
{{ join_segment(segments, "segments", "whole") }}
INNER JOIN (SELECT * FROM {{ itemsets }} AS itemsets WHERE size = 1) AS single
    ON whole.items[whole.size] = single.items[1] {{ same_segment("whole", "single") }}
LEFT JOIN {{ itemsets }} AS prefix
    ON whole.items[1:whole.size - 1] = prefix.items {{ same_segment("whole", "prefix") }}

-- step: longest
-- Reads itemsets. Returns the size of the longest, and at least 2.
SELECT GREATEST(COALESCE(MAX(size), 0), 2) AS size FROM {{ itemsets }} AS itemsets

-- step: level
-- Reads itemsets. Returns those of {{ size }} items.
SELECT * FROM {{ itemsets }} AS itemsets WHERE size = {{ size }}

-- step: items
-- Reads the stored items and level 1. Returns segment_no, code, item, label, count. A rare item has no code.
SELECT segments.segment_no, level.id AS code, items.item, items.label, items.count
FROM {{ items }} AS items
{{ join_segment(segments, "segments", "items") }}
LEFT JOIN {{ level }} AS level ON items.item = level.item AND segments.segment_no = level.segment_no

-- step: labels
-- Reads the items. Returns item, label.
SELECT DISTINCT item, label FROM {{ items }} AS items

-- step: class_counts
-- Reads level 1. Returns class counts in which all baskets are of one class and one size.
SELECT segment_no, id AS code, 0 AS size_class, count AS baskets, count AS lines FROM {{ level }} AS level
UNION ALL
SELECT segment_no, 0, 0, baskets, GREATEST(baskets, 1) FROM {{ segments }} AS segments

-- step: revenue
-- Reads the stored itemsets and the kits. Returns itemset, value, with a kit's other parts added to each set that
-- holds its head. They are taken at their mean value, which is exact for the kit by itself.
WITH parts AS (
    SELECT kits.head, SUM(itemsets.value / itemsets.count) AS value_per_basket
    FROM {{ kits }} AS kits
    INNER JOIN {{ itemsets }} AS itemsets ON kits.code = itemsets.itemset_id
    GROUP BY kits.head
)

SELECT itemsets.itemset_id AS itemset, itemsets.value + itemsets.count * COALESCE(added.value_per_basket, 0) AS value
FROM {{ itemsets }} AS itemsets
LEFT JOIN (
    SELECT members.itemset, SUM(parts.value_per_basket) AS value_per_basket
    FROM (SELECT itemset, dropped AS head FROM {{ links }} AS links UNION ALL SELECT head, head FROM parts) AS members
    INNER JOIN parts ON members.head = parts.head
    GROUP BY members.itemset
) AS added ON itemsets.itemset_id = added.itemset

-- step: rules
-- Reads the stored rules. Returns them with the ids of their itemsets.
SELECT
    rules.rule_id,
    whole.id AS itemset,
    whole.size,
    antecedent.id AS antecedent,
    consequent.id AS consequent,
    consequent.prefix AS consequent_prefix,
    rules.count
FROM {{ stored_rules }} AS rules
{{ join_segment(segments, "segments", "rules") }}
{% for alias, items in [
    ["whole", "LIST_SORT(LIST_CONCAT(rules.antecedent, rules.consequent))"],
    ["antecedent", "rules.antecedent"],
    ["consequent", "rules.consequent"],
] %}
INNER JOIN {{ itemsets }} AS {{ alias }} ON {{ items }} = {{ alias }}.items AND segments.segment_no = {{ alias }}.segment_no
{% endfor %}

-- step: stored_rules
-- Reads the stored rules and their tests. Returns them as format 2 stores them.
SELECT stored.*, tested.expected, tested.adjusted_p
FROM {{ stored_rules }} AS stored
INNER JOIN {{ rules }} AS rules ON stored.rule_id = rules.rule_id
INNER JOIN {{ tested }} AS tested ON rules.itemset = tested.itemset AND rules.consequent = tested.consequent

-- step: partners
-- Reads the stored rules. Returns those between two items as `stored_partners` would.
SELECT
    item.code, partner.code AS partner, stored.count,
    {{ pair_score(usual_weight("stored.count"), "stored.count", usual_weight("stored.antecedent_count")) }} AS score
FROM {{ stored_rules }} AS stored
INNER JOIN {{ articles }} AS item ON stored.antecedent[1] = item.item {{ same_segment("stored", "item") }}
INNER JOIN {{ articles }} AS partner ON stored.consequent[1] = partner.item {{ same_segment("stored", "partner") }}
WHERE LEN(stored.antecedent) = 1 AND LEN(stored.consequent) = 1
