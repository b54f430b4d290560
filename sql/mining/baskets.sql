{# From lines to baskets of item codes, and their totals. #}
{% from "segments" import same_segment_no, segment, segment_no %}

-- step: sample
-- Reads the lines. Returns those of the baskets that hash into the first {{ millionths }} of a million parts.
-- Dividing first keeps the sample independent of the parts below.
SELECT * FROM {{ lines }} AS lines WHERE (HASH(basket) // 1009) % 1000000 < {{ millionths }}

-- step: part
-- Reads the lines. Returns those of the baskets that hash into one of {{ parts }} parts.
SELECT * FROM {{ lines }} AS lines
WHERE HASH(basket) % {{ parts }} = {{ part }}

-- step: segment_names
-- Reads the lines. Returns segment_no, segment. NULL is a segment like any other.
SELECT CAST(ROW_NUMBER() OVER (ORDER BY segment NULLS LAST) AS INTEGER) AS segment_no, segment
FROM (SELECT DISTINCT segment FROM {{ lines }} AS lines) AS segments

-- step: with_segment_no
-- Reads the lines. Returns them with their segment's number.
SELECT names.segment_no, lines.*
FROM {{ lines }} AS lines
INNER JOIN {{ segment_names }} AS names ON lines.segment IS NOT DISTINCT FROM names.segment

-- step: codes
-- Reads the lines. Returns code, segment_no, item, lines: a dense integer per item, 1 for the commonest.
-- An item has its own code in each segment, so no later step can mix two segments.
SELECT
    CAST(ROW_NUMBER() OVER (ORDER BY seen.lines DESC, segment_no, item) AS INTEGER) AS code,
    segment_no,
    item,
    lines
FROM (
    SELECT {{ segment_no("lines") }} AS segment_no, item, COUNT(*) AS lines
    FROM {{ lines }} AS lines
    WHERE item IS NOT NULL
    GROUP BY {{ segment("lines", "segment_no") }}item
) AS seen

-- step: line_count
-- Reads the codes. Returns the number of lines that hold an item.
SELECT CAST(COALESCE(SUM(codes.lines), 0) AS BIGINT) AS lines FROM {{ codes }} AS codes

-- step: gather
-- Reads the lines and the codes. Returns segment_no, items: one row per basket, each code once.
-- A basket without any item stays, with an empty list, because it counts towards N.
SELECT
    segment_no,
    -- Searching a short list is three times as fast as hashing it.
    CASE
        WHEN LEN(codes) > 200 THEN LIST_DISTINCT(codes)
        ELSE LIST_FILTER(codes, LAMBDA code, place: code IS NOT NULL AND LIST_POSITION(codes, code) = place)
    END AS items
FROM (
    SELECT {{ segment_no("lines") }} AS segment_no, LIST(codes.code) AS codes
    FROM {{ lines }} AS lines
    LEFT JOIN {{ codes }} AS codes ON lines.item = codes.item {{ same_segment_no("lines", "codes") }}
    GROUP BY {{ segment("lines", "segment_no") }}lines.basket
) AS gathered

-- step: lines
-- Reads the baskets and the frequent items. Returns basket_no, code: a line for each frequent item of a basket.
SELECT lines.basket_no, lines.code
FROM (
    SELECT basket_no, UNNEST(items) AS code
    FROM (SELECT ROW_NUMBER() OVER () AS basket_no, items FROM {{ baskets }} AS baskets) AS numbered
) AS lines
SEMI JOIN {{ frequent }} AS frequent ON lines.code = frequent.id

-- step: segment_totals
-- Reads the baskets. Returns segment_no, baskets, lines, longest: the totals of each segment.
SELECT segment_no, COUNT(*) AS baskets, CAST(SUM(LEN(items)) AS BIGINT) AS lines, MAX(LEN(items)) AS longest
FROM {{ baskets }} AS baskets
GROUP BY segment_no

-- step: grand_total
-- Reads the segments' totals. Returns the numbers of baskets and of distinct lines.
SELECT CAST(COALESCE(SUM(baskets), 0) AS BIGINT) AS baskets, CAST(COALESCE(SUM(lines), 0) AS BIGINT) AS lines
FROM {{ segments }} AS segments

-- step: item_counts
-- Returns code, segment_no, item, count: the number of baskets that hold each item.
{% if has_repeats %}
SELECT codes.code, codes.segment_no, codes.item, counts.count
FROM (
    SELECT code, COUNT(*) AS count
    FROM (SELECT UNNEST(items) AS code FROM {{ baskets }} AS baskets) AS lines
    GROUP BY code
) AS counts
INNER JOIN {{ codes }} AS codes ON counts.code = codes.code
{% else %}
-- No basket holds an item twice, so an item has as many baskets as lines.
SELECT code, segment_no, item, lines AS count FROM {{ codes }} AS codes
{% endif %}
