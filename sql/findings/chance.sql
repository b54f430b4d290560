{#
What chance gives when big baskets stay big. Baskets are put into classes by their size, and within a class the
items are taken to be independent. A row has a column for each class, such as count_0 and rate_0.
#}
{% from "macros" import code_set, holds, lift %}

-- step: kits
-- Reads the items and the counted pairs. Returns code, head, family: the items that add nothing to a basket's size,
-- since together they would fill a size class and pass for chance.
-- Items that are always bought together are a kit, and its `head` stands for them all.
-- Items that are mostly bought together are a loose kit. They have no head, and `family` is the commonest of them.
WITH {% if related %}
-- A group that sells only as one of its articles is that article again. With the head 0, it is in no finding.
repeats AS (
    SELECT wider.id AS code
    FROM {{ items }} AS wider
    SEMI JOIN (
        SELECT related.other, narrower.segment_no, narrower.count
        FROM {{ related }} AS related
        INNER JOIN {{ items }} AS narrower ON related.item = narrower.item
        WHERE related.is_contained
    ) AS narrower ON narrower.other = wider.item AND narrower.segment_no = wider.segment_no AND narrower.count = wider.count
),

{% endif %}
close_pairs AS (
    SELECT
        pairs.prefix,
        pairs.sibling,
        pairs.count = b.count AS is_exact,
        -- Five items will do. Fewer must be very close, and outnumber those of a mean basket.
        1 + COUNT(*) OVER (PARTITION BY pairs.sibling)
        > CASE WHEN pairs.count >= 0.8 * a.count THEN LEAST(4, segments.lines / segments.baskets) ELSE 4 END AS is_loose
    FROM {{ pairs }} AS pairs
    INNER JOIN {{ items }} AS a ON pairs.prefix = a.id
    INNER JOIN {{ items }} AS b ON pairs.sibling = b.id
    INNER JOIN {{ segments }} AS segments ON a.segment_no = segments.segment_no
    {% if related %}
    ANTI JOIN repeats AS repeated_a ON pairs.prefix = repeated_a.code
    ANTI JOIN repeats AS repeated_b ON pairs.sibling = repeated_b.code
    {% endif %}
    WHERE pairs.count >= 2 AND (
        (pairs.count = a.count AND pairs.count = b.count)
        OR (
            pairs.count >= 10 AND 2 * pairs.count >= GREATEST(a.count, b.count) AND pairs.count < b.count
            AND {{ lift("pairs.count", "a.count", "b.count", "segments.baskets") }} >= 2
        )
    )
)

SELECT prefix AS code, MIN(CASE WHEN is_exact THEN sibling END) AS head, MIN(sibling) AS family
FROM close_pairs
WHERE is_exact OR is_loose
GROUP BY prefix
{% if related %}
UNION ALL
SELECT code, 0, code FROM repeats
{% endif %}

-- step: class_counts
-- Reads some baskets and the frequent items. Returns segment_no, code, size_class, baskets, lines: the baskets
-- of each class that hold each item, and the lines in them. The code 0 stands for all baskets of the class.
{% set size %}
{%- if kits.rows %}GREATEST(1, LEN(LIST_FILTER(baskets.items, LAMBDA code: NOT {{ holds("kit_parts.codes", "code") }})))
{%- else %}LEN(baskets.items){% endif %}
{%- endset %}
{% set sized %}(
    SELECT
        baskets.segment_no,
        baskets.items,
        CAST(FLOOR(LN({{ size }}) / LN({{ class_width }})) AS INTEGER) AS size_class,
        LEN(baskets.items) AS lines
    FROM {{ baskets }} AS baskets
    {% if kits.rows %}
    CROSS JOIN (SELECT {{ code_set(kits, "code", highest_code) }} AS codes) AS kit_parts
    {% endif %}
    WHERE LEN(baskets.items) > 0
){% endset %}
SELECT items.segment_no, counts.code, counts.size_class, counts.baskets, counts.lines
FROM (
    -- Only the test of a kit needs the lines.
    SELECT code, size_class, COUNT(*) AS baskets, CAST({{ "SUM(lines)" if kits.rows else "0" }} AS BIGINT) AS lines
    FROM (SELECT size_class, lines, UNNEST(items) AS code FROM {{ sized }} AS sized) AS lines
    -- The commonest items have the lowest codes, so this drops most of the others without a join.
    WHERE code <= (SELECT MAX(id) FROM {{ items }} AS items)
    GROUP BY code, size_class
) AS counts
INNER JOIN {{ items }} AS items ON counts.code = items.id
UNION ALL
SELECT segment_no, 0, size_class, COUNT(*), CAST(SUM(lines) AS BIGINT) FROM {{ sized }} AS sized GROUP BY segment_no, size_class

-- step: classes
-- Reads the class counts. Returns the number of size classes.
SELECT COALESCE(MAX(size_class), 0) + 1 AS classes FROM {{ class_counts }} AS counts

-- step: rates
-- Reads the class counts. Returns each item's count and rate in every size class, and `line_share`, the share
-- of all lines that stand in its baskets.
WITH by_class AS (
    SELECT
        {% for class in range(classes) %}
        CAST(SUM(CASE WHEN size_class = {{ class }} THEN baskets ELSE 0 END) AS DOUBLE) AS count_{{ class }},
        {% endfor %}
        segment_no,
        code,
        CAST(SUM(lines) AS DOUBLE) AS lines
    FROM {{ class_counts }} AS counts
    GROUP BY segment_no, code
)

SELECT
    items.code AS id,
    {% for class in range(classes) %}
    items.count_{{ class }},
    items.count_{{ class }} / GREATEST(whole.count_{{ class }}, 1) AS rate_{{ class }},
    {% endfor %}
    items.lines / whole.lines AS line_share
FROM by_class AS items
INNER JOIN (SELECT * FROM by_class WHERE code = 0) AS whole ON items.segment_no = whole.segment_no
WHERE items.code > 0

-- step: tests
-- Reads the item counts. Returns segment_no, baskets, size, log_tests: the log of the factor by which the p of
-- a set of that size is adjusted. Half of the risk goes to the pairs, a quarter to the triples, and so on. It is
-- then shared equally among the segments, and among all the sets that their items could form.
SELECT
    segments.segment_no,
    segments.baskets,
    segments.size,
    (segments.size - 1) * LN(2) + LN({{ [segments.rows, 1] | max }})
    + LGAMMA(GREATEST(items, size) + 1) - LGAMMA(size + 1) - LGAMMA(GREATEST(items, size) - size + 1) AS log_tests
FROM (SELECT segment_no, baskets, UNNEST(RANGE(2, {{ longest + 1 }})) AS size FROM {{ segments }} AS segments) AS segments
INNER JOIN (
    SELECT segment_no, COUNT(*) FILTER (WHERE count > 1) AS items FROM {{ counts }} AS counts GROUP BY segment_no
) AS seen ON segments.segment_no = seen.segment_no

-- step: itemsets
-- Reads the levels and the items' rates. Returns id, count, independent, excess. `independent` is the count
-- that a set would have if its items were independent within each class, and `excess` the real count over that.
-- A split of the set into A and B is then expected in independent * excess(A) * excess(B) baskets.
WITH size_1 AS (
    SELECT rates.*, itemsets.count
    FROM {{ rates }} AS rates
    INNER JOIN {{ levels[0] }} AS itemsets ON rates.id = itemsets.id
){% for size in range(2, levels | length + 1) %},

size_{{ size }} AS MATERIALIZED (
    SELECT
        {% for class in range(classes) %}
        prefix.count_{{ class }} * last_item.rate_{{ class }} AS count_{{ class }},
        {% endfor %}
        level.id,
        level.count
    FROM {{ levels[size - 1] }} AS level
    INNER JOIN size_{{ size - 1 }} AS prefix ON level.prefix = prefix.id
    INNER JOIN {{ rates }} AS last_item ON level.last_item = last_item.id
){% endfor %}


SELECT id, count, independent, count / independent AS excess
FROM (
    {% for size in range(1, levels | length + 1) %}
    SELECT id, count, {% for class in range(classes) %}{{ " + " if class else "" }}count_{{ class }}{% endfor %} AS independent FROM size_{{ size }}
    {{ "UNION ALL" if not loop.last else "" }}
    {% endfor %}
) AS sets
