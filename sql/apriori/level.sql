{# From counted candidates to the next level. #}
{% from "macros" import same_ids %}
{% from "segments" import own_min_count %}

-- step: itemsets
-- Reads the counted candidates and the level below. Returns the frequent ones as level {{ size }}.
SELECT
    CAST({{ last_id }} + ROW_NUMBER() OVER () AS INTEGER) AS id,
    a.segment_no,
    {{ size }} AS size,
    counted.prefix,
    counted.sibling,
    b.last_item,
    b.item,
    LIST_APPEND(a.items, b.item) AS items,
    counted.count,
    a.count AS prefix_count
FROM {{ counted }} AS counted
INNER JOIN {{ below }} AS a ON counted.prefix = a.id
INNER JOIN {{ below }} AS b ON counted.sibling = b.id
{{ own_min_count(min_counts, "a", "counted.count") }}
WHERE counted.count >= {{ min_count }}
-- One row over the limit is enough to know that the job is too large.
LIMIT {{ limit + 1 }}

-- step: links
-- Reads a level, the level below and its links. Returns itemset, dropped, subset: for each item of an
-- itemset, the subset without it. Pruning, rules, redundancy and the closed sets all follow these.
SELECT id AS itemset, last_item AS dropped, prefix AS subset FROM {{ level }} AS level
UNION ALL
{% if size == 2 %}
SELECT id, prefix, last_item FROM {{ level }} AS level
{% else %}
SELECT level.id, links.dropped, below.id
FROM {{ level }} AS level
INNER JOIN {{ links }} AS links ON level.prefix = links.itemset
INNER JOIN {{ below }} AS below ON {{ same_ids("links.subset", "level.last_item", "below.prefix", "below.last_item") }}
{% endif %}

-- step: unrelated
-- Reads the counted pairs. Returns those that no single line can fill, as an article and its group would.
-- Pruning then keeps the others out of every larger itemset.
SELECT pairs.*
FROM {{ pairs }} AS pairs
INNER JOIN {{ items }} AS a ON pairs.prefix = a.id
INNER JOIN {{ items }} AS b ON pairs.sibling = b.id
ANTI JOIN (
    SELECT item, other FROM {{ related }} AS one_way
    UNION ALL
    SELECT other, item FROM {{ related }} AS other_way
) AS related ON a.item = related.item AND b.item = related.other

-- step: no_pairs
-- Returns prefix, sibling, count, without any row.
SELECT 0 AS prefix, 0 AS sibling, CAST(0 AS BIGINT) AS count WHERE FALSE

-- step: frequent
-- Reads itemsets and the minimum counts. Returns those that meet their segment's count and length.
SELECT itemsets.*
FROM {{ itemsets }} AS itemsets
INNER JOIN {{ min_counts }} AS min_counts
    ON itemsets.segment_no = min_counts.segment_no AND itemsets.count >= min_counts.min_count
WHERE itemsets.size <= COALESCE(min_counts.max_length, itemsets.size)

-- step: item_counts
-- Reads level 1. Returns it as item counts.
SELECT id AS code, segment_no, item, count FROM {{ items }} AS items
