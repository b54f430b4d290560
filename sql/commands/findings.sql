{# sqlminer findings, and sqlminer bundles, which lists those that no larger finding covers. #}
{% from "segments" import per_segment, same_segment, segment %}

{% macro holding(table, wanted, alias) -%}
SEMI JOIN (
    SELECT {{ segment("members") }}members.rank
    FROM (SELECT {{ segment() }}rank, UNNEST(items) AS item FROM {{ table }} AS findings) AS members
    SEMI JOIN {{ wanted }} AS wanted ON members.item = wanted.item
) AS {{ alias }} ON findings.rank = {{ alias }}.rank {{ same_segment("findings", alias) }}
{%- endmacro %}

-- step: list
-- Reads the findings. Returns the chosen ones in order, each with the number that match. Segments take turns.
SELECT findings.*, chosen.matching
FROM {{ findings }} AS findings
INNER JOIN (
    SELECT {{ segment("findings") }}findings.rank, COUNT(*) OVER () AS matching
    FROM {{ findings }} AS findings
    {% for wanted in with_items %}
    {{ holding(findings, wanted, "holding_" ~ loop.index) }}
    {% endfor %}
    {% if groups %}
    -- An item without a group crosses nothing.
    SEMI JOIN (
        SELECT {{ segment("members") }}members.rank
        FROM (SELECT {{ segment() }}rank, UNNEST(items) AS item FROM {{ findings }} AS findings) AS members
        INNER JOIN {{ groups }} AS grouped ON CAST(members.item AS VARCHAR) = grouped.item
        GROUP BY {{ segment("members") }}members.rank
        HAVING COUNT(DISTINCT grouped.value) > 1
    ) AS crossing ON findings.rank = crossing.rank {{ same_segment("findings", "crossing") }}
    {% endif %}
    {% set order %}{% if sort %}findings.{{ sort | quote }} {{ "ASC" if ascending else "DESC" }}, {% endif %}findings.rank, findings.count DESC, {{ segment("findings") }}findings.items{% endset %}
    ORDER BY {{ order }}
    {% if limit %}
    LIMIT {{ limit }}
    {% endif %}
) AS chosen ON findings.rank = chosen.rank {{ same_segment("findings", "chosen") }}
ORDER BY {{ order }}

-- step: groups
-- Reads lines with a group as their segment. Returns item, value: each item's commonest group.
SELECT item, value
FROM (
    SELECT item, value, ROW_NUMBER() OVER (PARTITION BY item ORDER BY lines DESC, value) AS place
    FROM (
        SELECT CAST(item AS VARCHAR) AS item, CAST(segment AS VARCHAR) AS value, COUNT(*) AS lines
        FROM {{ lines }} AS lines
        WHERE segment IS NOT NULL
        GROUP BY 1, 2
    ) AS counted
) AS ranked
WHERE place = 1

-- step: bundles
-- Reads the stored findings. Returns the best bundles of each segment, each with the number that match.
SELECT
    ranked.place AS rank,
    ARRAY_TO_STRING({{ "ranked.captions" if has_labels else "ranked.items" }}, ' + ') AS bundle,
    itemsets.itemset_id,
    {{ segment("ranked") }}ranked.items,
    ranked.size,
    ranked.count,
    CAST(ranked.count AS DOUBLE) / totals.baskets AS support,
    ranked.expected,
    ranked.surplus,
    ranked.lift,
    ranked.fisher_p,
    ranked.adjusted_p,
    {{ "ranked.value," if has_money else "" }}
    ranked.matching
FROM (
    SELECT
        measured.*,
        ROW_NUMBER() OVER (
            {{ per_segment("measured") }}
            ORDER BY has_charge, CAST({{ sort | quote }} AS DECIMAL(30, 6)) DESC NULLS LAST, rank
        ) AS place,
        COUNT(*) OVER () AS matching
    FROM (
        SELECT findings.*, LEN(items) AS size, count - expected AS surplus, count / expected AS lift
        FROM {{ findings }} AS findings
        {% for wanted in with_items %}
        {{ holding(findings, wanted, "holding_" ~ loop.index) }}
        {% endfor %}
        WHERE is_bundle
    ) AS measured
) AS ranked
INNER JOIN {{ totals }} AS totals ON TRUE {{ same_segment("ranked", "totals") }}
LEFT JOIN {{ itemsets }} AS itemsets ON ranked.items = itemsets.items {{ same_segment("ranked", "itemsets") }}
{% if limit %}
WHERE ranked.place <= {{ limit }}
{% endif %}
ORDER BY {{ segment("ranked") }}ranked.place
