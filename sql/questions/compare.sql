{# What differs between two sets of baskets, its `sides`. #}
{% from "findings/macros" import adjusted_p, evidence, is_charge, is_significant, log_ratio %}
{% from "segments" import join_segment_names, same_segment_no, segment %}

-- step: sides
-- Reads the marked lines. Returns basket, is_after, is_both. A basket for which both hold is on the later side alone.
SELECT basket, BOOL_OR(is_after) AS is_after, BOOL_OR(is_after) AND BOOL_OR(is_before) AS is_both
FROM {{ marked }} AS marked
WHERE is_after OR is_before
GROUP BY basket

-- step: both
-- Reads the sides. Returns how many baskets meet both conditions.
SELECT COUNT(*) AS baskets FROM {{ sides }} AS sides WHERE is_both

-- step: one_side
-- Reads the lines. Returns those of one side.
SELECT lines.*
FROM {{ lines }} AS lines
SEMI JOIN (SELECT basket FROM {{ sides }} AS sides WHERE {{ "" if is_after else "NOT " }}is_after) AS chosen ON lines.basket = chosen.basket

-- step: shared_segments
-- Reads the segments of the two sides. Returns those that both have.
SELECT one.segment_no FROM {{ before }} AS one SEMI JOIN {{ after }} AS other ON one.segment_no = other.segment_no

-- step: findings
-- Reads the findings of both sides. Returns each once, numbered, and on which sides it is one.
SELECT
    CAST(ROW_NUMBER() OVER (ORDER BY segment_no, items) AS INTEGER) AS finding, segment_no, items,
    MIN(side) = 0 AS is_found_before, MAX(side) = 1 AS is_found_after
FROM (
    SELECT segment_no, items, 0 AS side FROM {{ before }} AS earlier
    UNION ALL
    SELECT segment_no, items, 1 FROM {{ after }} AS later
) AS found
WHERE LEN(items) <= {{ longest }}
GROUP BY segment_no, items

-- step: parts
-- Reads the findings. Returns finding, dropped, id, segment_no, items: each one whole, where `dropped` is 0, and without
-- each of its items. Equal sets have the same id.
SELECT *, CAST(DENSE_RANK() OVER (ORDER BY segment_no, items) AS INTEGER) AS id
FROM (
    SELECT finding, dropped, segment_no, LIST_FILTER(items, LAMBDA item, place: place <> dropped) AS items
    FROM (SELECT finding, segment_no, items, UNNEST(RANGE(0, LEN(items) + 1)) AS dropped FROM {{ findings }} AS findings) AS numbered
) AS parts

-- step: sets
-- Reads the parts. Returns id, segment_no, items of the different ones.
SELECT DISTINCT id, segment_no, items FROM {{ parts }} AS parts

-- step: all_items
-- Reads the item counts. Returns them as the model of chance takes its items.
SELECT code AS id, segment_no FROM {{ counts }} AS counts

-- step: measured
-- Reads the sets, their counts on one side, and its class counts. Returns id, count, independent, as findings/chance.sql has them,
-- and its segment's baskets.
WITH classes AS MATERIALIZED (
    SELECT segment_no, size_class, CAST(SUM(baskets) AS DOUBLE) AS baskets FROM {{ class_counts }} AS counts WHERE code = 0 GROUP BY 1, 2
),

members AS MATERIALIZED (
    SELECT members.id, members.size, codes.code
    FROM (SELECT id, segment_no, LEN(items) AS size, UNNEST(items) AS item FROM {{ sets }} AS sets) AS members
    INNER JOIN {{ codes }} AS codes ON members.item = codes.item {{ same_segment_no("members", "codes") }}
),

rates AS MATERIALIZED (
    SELECT counts.code, counts.size_class, classes.baskets, LN(counts.baskets / classes.baskets) AS log_rate
    FROM {{ class_counts }} AS counts
    INNER JOIN classes ON counts.segment_no = classes.segment_no AND counts.size_class = classes.size_class
)

SELECT counts.id, counts.count, COALESCE(chance.independent, 0) AS independent, totals.baskets
FROM {{ counts }} AS counts
INNER JOIN {{ sets }} AS sets ON counts.id = sets.id
INNER JOIN (SELECT segment_no, SUM(baskets) AS baskets FROM classes GROUP BY segment_no) AS totals ON sets.segment_no = totals.segment_no
LEFT JOIN (
    SELECT id, SUM(independent) AS independent
    FROM (
        SELECT members.id, MAX(rates.baskets) * EXP(SUM(rates.log_rate)) AS independent
        FROM members
        INNER JOIN rates ON members.code = rates.code
        GROUP BY members.id, members.size, rates.size_class
        HAVING COUNT(*) = members.size
    ) AS by_class
    GROUP BY id
) AS chance ON counts.id = chance.id

-- step: changed
-- Reads the parts as measured on both sides. Returns the findings that may have changed. For each item and the rest, three things
-- must have moved, all the same way: the lift, the share of the rest's baskets that hold the item, and the share of all
-- baskets that hold both beyond chance.
-- One of them stands still when only an item's popularity or the baskets' sizes change.
{% set pooled = "(count_before + count_after)" %}
WITH splits AS (
    SELECT
        {% for side in ["before", "after"] %}
        CAST(whole_{{ side }}.count AS DOUBLE) AS count_{{ side }},
        CAST(rest_{{ side }}.count AS DOUBLE) AS rest_{{ side }},
        whole_{{ side }}.baskets AS baskets_{{ side }},
        rest_{{ side }}.count * whole_{{ side }}.independent / NULLIF(rest_{{ side }}.independent, 0) AS expected_{{ side }},
        {% endfor %}
        whole.finding
    FROM (SELECT finding, id FROM {{ parts }} AS parts WHERE dropped = 0) AS whole
    INNER JOIN (SELECT finding, id FROM {{ parts }} AS parts WHERE dropped > 0) AS rest ON whole.finding = rest.finding
    {% for side, measured in [("before", before), ("after", after)] %}
    INNER JOIN {{ measured }} AS whole_{{ side }} ON whole.id = whole_{{ side }}.id
    INNER JOIN {{ measured }} AS rest_{{ side }} ON rest.id = rest_{{ side }}.id
    {% endfor %}
),

tests AS (
    SELECT
        *,
        CASE WHEN expected_before > 0 AND expected_after > 0 THEN LEAST(
            {% for side in ["before", "after"] %}
            {{ "+ " if not loop.first else "" }}{{ log_ratio("count_" ~ side, pooled ~ " * expected_" ~ side ~ " / (expected_before + expected_after)") }}
            {% endfor %},
            {% for side in ["before", "after"] %}
            {% set at_pooled = pooled ~ " * rest_" ~ side ~ " / (rest_before + rest_after)" %}
            {{ "+ " if not loop.first else "" }}{{ log_ratio("count_" ~ side, at_pooled) }}
            + {{ log_ratio("(rest_" ~ side ~ " - count_" ~ side ~ ")", "rest_" ~ side ~ " - " ~ at_pooled) }}
            {% endfor %},
            {% for side in ["before", "after"] %}
            {% set surplus = "(" ~ pooled ~ " - expected_before - expected_after) * baskets_" ~ side ~ " / (baskets_before + baskets_after)" %}
            {{ "+ " if not loop.first else "" }}{{ log_ratio("count_" ~ side, "expected_" ~ side ~ " + " ~ surplus) }}
            {% endfor %}
        ) ELSE 0 END AS evidence,
        SIGN(count_after * expected_before - count_before * expected_after) + SIGN(count_after * rest_before - count_before * rest_after)
            + SIGN((count_after - expected_after) * baskets_before - (count_before - expected_before) * baskets_after) AS direction
    FROM splits
)

SELECT
    finding, MIN(evidence) AS evidence, MIN(direction) > 0 AS has_risen,
    {% for side in ["before", "after"] %}
    CAST(MAX(count_{{ side }}) AS BIGINT) AS count_{{ side }}, MAX(expected_{{ side }}) AS expected_{{ side }}{{ "," if loop.first else "" }}
    {% endfor %}
FROM tests
GROUP BY finding
HAVING (MIN(direction) = 3 OR MAX(direction) = -3) AND MIN(evidence) > {{ log_tests }}

-- step: occurrences
-- Reads the changed findings and the lines of one side. Returns finding, customer_no, value for each basket that holds one.
SELECT held.finding, {{ "buyers.customer_no" if buyers else "0" }} AS customer_no, held.value
FROM (
    SELECT members.finding, lines.basket, {{ "SUM(CAST(lines.value AS DECIMAL(18, 6)))" if has_money else "0" }} AS value
    FROM {{ lines }} AS lines
    INNER JOIN (
        SELECT findings.finding, segment_no, LEN(items) AS size, UNNEST(items) AS item
        FROM {{ findings }} AS findings
        SEMI JOIN {{ changed }} AS changed ON findings.finding = changed.finding
    ) AS members ON lines.item = members.item {{ same_segment_no("lines", "members") }}
    GROUP BY members.finding, members.size, lines.basket
    HAVING COUNT(DISTINCT lines.item) = members.size
) AS held
{% if buyers %}
INNER JOIN {{ buyers }} AS buyers ON held.basket = buyers.basket
{% endif %}

-- step: table
-- The result table `comparison`. The evidence is scaled by customers over baskets, so that repeats count once.
{% set p = adjusted_p("-evidence", log_tests) %}
WITH described AS (
    SELECT
        members.finding,
        STRING_AGG(REPLACE(items.label, CHR(31), ' '), CHR(31) ORDER BY members.item) AS labels,
        BOOL_OR({{ is_charge("items.label") }}) AS has_charge
    FROM (
        SELECT findings.finding, segment_no, UNNEST(items) AS item
        FROM {{ findings }} AS findings
        SEMI JOIN {{ changed }} AS changed ON findings.finding = changed.finding
    ) AS members
    INNER JOIN {{ items }} AS items ON members.item = items.item {{ same_segment_no("members", "items") }}
    GROUP BY members.finding
),

weighed AS (
    SELECT
        findings.*, described.labels, described.has_charge, changed.has_risen, changed.count_before, changed.count_after,
        changed.expected_before, changed.expected_after, sold.mean_value,
        changed.evidence{{ " * sold.customers / sold.baskets" if has_customers else "" }} AS evidence
    FROM {{ changed }} AS changed
    INNER JOIN {{ findings }} AS findings ON changed.finding = findings.finding
    INNER JOIN described ON changed.finding = described.finding
    INNER JOIN (
        SELECT finding, COUNT(*) AS baskets, COUNT(DISTINCT customer_no * 2 + side) AS customers, CAST(SUM(value) AS DOUBLE) / COUNT(*) AS mean_value
        FROM (SELECT *, 0 AS side FROM {{ before }} AS earlier UNION ALL SELECT *, 1 FROM {{ after }} AS later) AS occurrences
        GROUP BY finding
    ) AS sold ON changed.finding = sold.finding
)

SELECT
    {{ segment("names") }}
    CAST(ROW_NUMBER() OVER (PARTITION BY weighed.segment_no ORDER BY has_charge, ROUND(evidence, 6) DESC, items) AS INTEGER) AS rank,
    items,
    STRING_SPLIT(labels, CHR(31)) AS labels,
    -- A side with few baskets may show a lift that is too uncertain for a finding.
    CASE
        WHEN has_risen AND NOT is_found_before AND {{ evidence("count_before", "expected_before") }} < {{ hint_of_lift }} THEN 'new'
        WHEN has_risen THEN 'stronger'
        WHEN NOT is_found_after AND {{ evidence("count_after", "expected_after") }} < {{ hint_of_lift }} THEN 'gone'
        ELSE 'weaker'
    END AS status,
    count_before,
    count_after,
    count_before / expected_before AS lift_before,
    count_after / expected_after AS lift_after,
    {{ p }} AS adjusted_p{% if has_money %},
    (count_after - count_before / expected_before * expected_after) * mean_value AS value_change{% endif %}

FROM weighed
{{ join_segment_names(segment_names, "weighed") }}
WHERE {{ is_significant(p) }}
