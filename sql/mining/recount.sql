{# Counts given itemsets, however rare they are. Each is the AND of the pairs of its rarest item with its others. #}
{% from "apriori/tuned/bits" import count_common_bits, same_block %}

-- step: members
-- Reads some itemsets and the item counts. Returns id, size, place, code, count, rarest: a row for each item,
-- rarest first. An itemset with an item that these baskets lack is left out.
SELECT id, size, place, code, count, rarest
FROM (
    SELECT
        members.id,
        members.size,
        counts.code,
        counts.count,
        ROW_NUMBER() OVER (PARTITION BY members.id ORDER BY counts.code DESC) AS place,
        MAX(counts.code) OVER (PARTITION BY members.id) AS rarest,
        COUNT(*) OVER (PARTITION BY members.id) AS found
    FROM (SELECT id, segment_no, LEN(items) AS size, UNNEST(items) AS item FROM {{ itemsets }} AS itemsets) AS members
    INNER JOIN {{ counts }} AS counts ON members.item = counts.item AND members.segment_no = counts.segment_no
) AS coded
WHERE found = size

-- step: sizes
-- Reads the members. Returns each size of itemset.
SELECT DISTINCT size FROM {{ members }} AS members WHERE size > 1 ORDER BY size

-- step: codes
-- Reads the members. Returns the code of each item that has to be counted with another, as id.
SELECT DISTINCT code AS id FROM {{ members }} AS members WHERE size > 1

-- step: pairs
-- Reads the members. Returns id, prefix, last_item: each itemset's rarest item with each of its others.
-- `count` is only a guess, for the memory that the bitmaps need.
SELECT
    CAST(ROW_NUMBER() OVER () AS INTEGER) AS id,
    pairs.rarest AS prefix,
    pairs.code AS last_item,
    CAST(LEAST(counts.count, 3 * CAST(counts.count AS DOUBLE) * pairs.count / {{ baskets }}) AS BIGINT) AS count,
    counts.count AS prefix_count
FROM (SELECT DISTINCT rarest, code, count FROM {{ members }} AS members WHERE place > 1) AS pairs
INNER JOIN {{ counts }} AS counts ON pairs.rarest = counts.code

-- step: as_pairs
-- Reads the members and their pairs. Returns id, pair_2, pair_3 and so on for the itemsets of {{ size }} items.
SELECT members.id{% for place in range(2, size + 1) %}, MAX(CASE WHEN members.place = {{ place }} THEN pairs.id END) AS pair_{{ place }}{% endfor %}

FROM {{ members }} AS members
INNER JOIN {{ pairs }} AS pairs ON members.rarest = pairs.prefix AND members.code = pairs.last_item
WHERE members.size = {{ size }}
GROUP BY members.id

-- step: count
-- Reads those and the pairs' bitmaps. Returns id, count of the itemsets of {{ size }} items. All the
-- pairs of one itemset share its rarest item, so their bitmaps line up and can be ANDed.
{% set places = range(2, size + 1) %}
{% set tables %}{% for place in places %}b{{ place }} {% endfor %}{% endset %}
SELECT id, CAST(SUM(baskets) AS BIGINT) AS count
FROM (
    SELECT itemsets.id, {{ count_common_bits(tables | split | list, block_bits) }} AS baskets
    FROM {{ bitmaps }} AS b2
    INNER JOIN {{ itemsets }} AS itemsets ON b2.itemset = itemsets.pair_2
    {% for place in range(3, size + 1) %}
    INNER JOIN {{ bitmaps }} AS b{{ place }} ON {{ same_block("b" ~ place, "itemsets.pair_" ~ place, "b2") }}
    {% endfor %}
) AS blocks
GROUP BY id

-- step: all_counts
-- Returns id, count of every given itemset, with 0 for those that no basket holds.
SELECT itemsets.id, COALESCE(found.count, 0) AS count
FROM {{ itemsets }} AS itemsets
LEFT JOIN (
    SELECT id, count FROM {{ members }} AS members WHERE size = 1
    {% for table in counted %}
    UNION ALL
    SELECT id, count FROM {{ table }} AS counted
    {% endfor %}
) AS found ON itemsets.id = found.id
