{% from "reading/macros" import comparable, key %}
-- Reads the source and columns of the catalog. Returns the source with them, for users' expressions.
SELECT
    {% for name in columns %}
    source.{{ name | quote }},
    {% endfor %}
    {% for name, _ in facts %}
    facts_{{ loop.index }}.fact AS {{ name | quote }}{{ "" if loop.last else "," }}
    {% endfor %}
FROM (SELECT *, {{ comparable(key(item, false), form) }} AS sqlminer_key FROM {{ source }} AS plain) AS source
{% for _, table in facts %}
LEFT JOIN {{ table }} AS facts_{{ loop.index }} ON source.sqlminer_key = facts_{{ loop.index }}.item
{% endfor %}
