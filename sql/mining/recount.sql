{# Counts given itemsets, however rare they are. Each is the AND of the pairs of its rarest item with its others. #}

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
-- Reads the members. Returns each size of itemset, how many there are, and the baskets of their rarest items.
SELECT size, COUNT(*) AS itemsets, SUM(CAST(count AS DOUBLE)) AS baskets
FROM {{ members }} AS members
WHERE place = 1 AND size > 1
GROUP BY size
ORDER BY size

-- step: codes
-- Reads the members. Returns the code of each item that has to be counted with another, as id.
SELECT DISTINCT code AS id FROM {{ members }} AS members WHERE size > 1

-- step: pairs
-- Reads the members. Returns id, prefix, last_item: each itemset's rarest item with each of its others.
-- `count` is only a guess, for choosing how to build the bitmaps.
SELECT
    CAST(ROW_NUMBER() OVER () AS INTEGER) AS id,
    pairs.rarest AS prefix,
    pairs.code AS last_item,
    CAST(LEAST(counts.count, 3 * CAST(counts.count AS DOUBLE) * pairs.count / {{ baskets }}) AS BIGINT) AS count,
    counts.count AS prefix_count
FROM (SELECT DISTINCT rarest, code, count FROM {{ members }} AS members WHERE place > 1) AS pairs
INNER JOIN {{ counts }} AS counts ON pairs.rarest = counts.code

-- step: count
-- Reads the members and their pairs' bitmaps. Returns id, count of the itemsets of {{ size }} items. All the
-- pairs of one itemset share its rarest item, so their bitmaps line up and can be ANDed.
{% set places = range(2, size + 1) %}
SELECT
    itemsets.id,
    CAST(SUM(
        {% for word in range(words) %}
        {{ "+ " if word else "" }}CAST(BIT_COUNT({% for place in places %}b{{ place }}.word_{{ word }}{{ " & " if not loop.last else "" }}{% endfor %}) AS INTEGER)
        {% endfor %}
    ) AS BIGINT) AS count
FROM {{ bitmaps }} AS b2
INNER JOIN (
    SELECT members.id{% for place in places %}, MAX(CASE WHEN members.place = {{ place }} THEN pairs.id END) AS pair_{{ place }}{% endfor %}

    FROM {{ members }} AS members
    INNER JOIN {{ pairs }} AS pairs ON members.rarest = pairs.prefix AND members.code = pairs.last_item
    WHERE members.size = {{ size }}
    GROUP BY members.id
) AS itemsets ON b2.itemset = itemsets.pair_2
{% for place in range(3, size + 1) %}
INNER JOIN {{ bitmaps }} AS b{{ place }} ON itemsets.pair_{{ place }} = b{{ place }}.itemset AND b2.block = b{{ place }}.block
{% endfor %}
GROUP BY itemsets.id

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
