{# --antecedent and --consequent. #}
{% from "macros" import code_set, holds %}

-- step: counts
-- Reads the item counts and the items asked for. Returns id, segment_no, count of those items.
SELECT counts.code AS id, counts.segment_no, counts.count
FROM {{ counts }} AS counts
SEMI JOIN {{ wanted }} AS wanted ON counts.item = wanted.item

-- step: lines
-- Reads the counts of the items asked for. Returns their sum.
SELECT CAST(COALESCE(SUM(count), 0) AS BIGINT) AS lines FROM {{ counts }} AS counts

-- step: baskets
-- Reads the baskets and the items asked for. Returns the baskets that hold one of them.
SELECT baskets.segment_no, baskets.items
FROM {{ baskets }} AS baskets
CROSS JOIN (SELECT {{ code_set(wanted, "id", highest_code) }} AS codes) AS wanted
WHERE LEN(LIST_FILTER(baskets.items, LAMBDA code: {{ holds("wanted.codes", "code") }})) > 0

-- step: holding
-- Reads itemsets and the items asked for. Returns the ids of the itemsets that hold one of them.
SELECT DISTINCT members.id
FROM (SELECT id, UNNEST(items) AS item FROM {{ itemsets }} AS itemsets) AS members
INNER JOIN {{ wanted }} AS wanted ON members.item = wanted.item

-- step: others
-- Reads itemsets. Returns id, segment_no, items of those that hold no item asked for.
SELECT itemsets.id, itemsets.segment_no, itemsets.items
FROM {{ itemsets }} AS itemsets
ANTI JOIN {{ holding }} AS holding ON itemsets.id = holding.id

-- step: recounted
-- Reads a level and new counts for some of its itemsets. Returns the level with those counts.
SELECT
    level.id, level.segment_no, level.size, level.prefix, level.sibling, level.last_item, level.item, level.items,
    COALESCE(counts.count, level.count) AS count,
    level.prefix_count
FROM {{ level }} AS level
LEFT JOIN {{ counts }} AS counts ON level.id = counts.id

-- step: kept
-- Reads the frequent itemsets and their links. Returns those that hold an item asked for, and their subsets.
SELECT itemsets.*
FROM {{ itemsets }} AS itemsets
SEMI JOIN (
    SELECT id FROM {{ holding }} AS holding
    UNION ALL
    SELECT links.subset FROM {{ links }} AS links INNER JOIN {{ holding }} AS holding ON links.itemset = holding.id
) AS kept ON itemsets.id = kept.id
