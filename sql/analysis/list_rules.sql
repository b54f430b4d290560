{% from "macros" import strength %}
-- Reads the rules and their measures. Returns the chosen ones in order, each with the number that match.
SELECT *, COUNT(*) OVER () AS matching
FROM (
    SELECT rules.*, {% for name in measure_names %}measures.{{ name }}, {% endfor %}measures.adjusted_p <= 0.05 AS is_significant
    FROM {{ rules }} AS rules
    INNER JOIN {{ measures }} AS measures ON rules.rule_id = measures.rule_id
    {% if segment %}
    INNER JOIN {{ segment }} AS chosen ON rules.segment IS NOT DISTINCT FROM chosen.segment
    {% endif %}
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
    ROW_NUMBER() OVER (PARTITION BY is_redundant, consequent ORDER BY {{ strength("lift") }} DESC, rule_id),
    {% endif %}
    {{ strength("lift") }} DESC, rule_id
{% if limit %}
LIMIT {{ limit }}
{% endif %}
