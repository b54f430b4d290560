{# An occurrence is an itemset in a basket. Money and customers are added up over them. #}
{% from "segments" import same_segment_no %}
{% from "tuning" import in_parallel %}

-- step: with_prefixes
-- Reads the itemsets and the ids of some. Returns those, their prefixes down to single items, and their last items.
WITH size_{{ longest + 1 }} AS (
    SELECT 0 AS prefix, 0 AS last_item WHERE FALSE
){% for size in range(longest, 0, -1) %},

size_{{ size }} AS MATERIALIZED (
    SELECT id, segment_no, size, prefix, last_item, item
    FROM {{ itemsets }} AS itemsets
    SEMI JOIN (
        SELECT id AS needed FROM {{ chosen }} AS chosen
        UNION ALL SELECT prefix FROM size_{{ size + 1 }}
        {% for longer in range(2, longest + 1) if size == 1 %}
        UNION ALL SELECT last_item FROM size_{{ longer }}
        {% endfor %}
    ) AS needed ON itemsets.id = needed.needed
    WHERE size = {{ size }}
){% endfor %}


{% for size in range(1, longest + 1) %}
SELECT * FROM size_{{ size }}{{ " UNION ALL" if not loop.last else "" }}
{% endfor %}

-- step: of_items
-- Reads the lines and the itemsets. Returns itemset, basket, value for the single items. With `kits`, a head has
-- the money of its whole kit. As decimals, since a sum of floats depends on the order of the rows.
SELECT
    items.id AS itemset,
    lines.basket{% if has_money %},
    CAST(SUM(CAST(lines.value AS DECIMAL(18, 6))) AS DECIMAL(18, 6)) AS value{% endif %}

FROM {{ lines }} AS lines
INNER JOIN (
    SELECT id, segment_no, item FROM {{ itemsets }} AS itemsets WHERE size = 1
    {% if kits %}
    UNION ALL
    SELECT kits.head, parts.segment_no, parts.item
    FROM {{ kits }} AS kits
    INNER JOIN {{ codes }} AS parts ON kits.code = parts.code
    WHERE kits.head IS NOT NULL
    {% endif %}
) AS items ON lines.item = items.item {{ same_segment_no("lines", "items") }}
GROUP BY items.id, lines.basket

-- step: of_level
-- Reads the occurrences of the level below and of the items. Returns those of level {{ size }}.
SELECT
    level.id AS itemset,
    below.basket{% if has_money %},
    CAST(below.value + item.value AS DECIMAL(18, 6)) AS value{% endif %}

FROM {{ in_parallel(below) }} AS below
INNER JOIN (SELECT id, prefix, last_item FROM {{ itemsets }} AS itemsets WHERE size = {{ size }}) AS level
    ON below.itemset = level.prefix
INNER JOIN {{ items }} AS item ON below.basket = item.basket AND level.last_item = item.itemset

-- step: revenue
-- Reads a level's occurrences. Returns itemset, value: the money of each itemset over all its baskets.
SELECT itemset, CAST(SUM(value) AS DOUBLE) AS value FROM {{ occurrences }} AS occurrences GROUP BY itemset
