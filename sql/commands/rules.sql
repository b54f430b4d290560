{# sqlminer rules #}
{% from "macros" import strength %}
{% from "segments" import same_segment, segment %}

-- step: list
-- Reads the rules and their measures. Returns the chosen ones in order, each with the number that match.
SELECT *, COUNT(*) OVER () AS matching
FROM (
    SELECT rules.*{% for name in measure_names %}, measures.{{ name }}{% endfor %}

    FROM {{ rules }} AS rules
    INNER JOIN {{ measures }} AS measures ON rules.rule_id = measures.rule_id
) AS rules
WHERE
    {{ "TRUE" if redundant_too else "NOT is_redundant" }}
    {% for chosen in with_items %}
    AND rule_id IN (
        SELECT rule_items.rule_id
        FROM {{ rule_items }} AS rule_items
        INNER JOIN {{ chosen }} AS chosen ON rule_items.item = chosen.item
    )
    {% endfor %}
    {% if where %}
    AND {{ where }}
    {% endif %}
ORDER BY
    {% if sort %}
    {{ sort | quote }} {{ "ASC" if ascending else "DESC" }} NULLS LAST,
    {% else %}
    is_redundant, is_significant DESC, LEN(consequent) > 1,
    -- The consequents take turns, or one habit's many variants would fill the list.
    ROW_NUMBER() OVER (PARTITION BY is_redundant, consequent ORDER BY {{ strength("adjusted_lift") }} DESC, rule_id),
    {% endif %}
    {{ strength("adjusted_lift") }} DESC, rule_id
{% if limit %}
LIMIT {{ limit }}
{% endif %}

-- step: one_rule
-- Reads the rules. Returns the one with the id or key $1.
SELECT {{ segment() }}rule, count, LIST_CONCAT(antecedent, consequent) AS items FROM {{ rules }} AS rules WHERE {{ column }} = $1

-- step: one_finding
-- Reads the findings. Returns the one with the key $1, like a rule.
SELECT {{ segment() }}'{' || ARRAY_TO_STRING(labels, ', ') || '}' AS rule, count, items FROM {{ findings }} AS findings WHERE finding_key = $1

-- step: baskets
-- Reads the lines and one rule. Returns the baskets that hold all its items, in order.
SELECT lines.basket{{ ", SUM(lines.value) AS value" if has_money else "" }}
FROM {{ lines }} AS lines
INNER JOIN (SELECT *, UNNEST(items) AS item FROM {{ rule }} AS rules) AS wanted
    ON lines.item = wanted.item {{ same_segment("lines", "wanted") }}
GROUP BY lines.basket
HAVING COUNT(DISTINCT lines.item) = {{ size }}
ORDER BY lines.basket
