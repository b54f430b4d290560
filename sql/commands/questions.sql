{# sqlminer substitutes, next and compare #}
{% from "segments" import segment %}

-- step: list
-- Reads one of their tables. Returns its first rows, each with the number that match. A row must have each wanted item
-- in one of its `item_columns`, or in its list `items`.
SELECT answers.*, COUNT(*) OVER () AS matching
FROM {{ answers }} AS answers
WHERE TRUE
    {% for wanted in with_items %}
    AND EXISTS (
        SELECT 1 FROM {{ wanted }} AS wanted
        {% if item_columns %}
        WHERE wanted.item IN ({% for name in item_columns %}answers.{{ name }}{{ "" if loop.last else ", " }}{% endfor %})
        {% else %}
        WHERE LIST_CONTAINS(answers.items, wanted.item)
        {% endif %}
    )
    {% endfor %}
ORDER BY rank, {{ segment() }}adjusted_p
{% if limit %}
LIMIT {{ limit }}
{% endif %}
