-- Reads the keyed lines. Returns them with `dropped`: the number of the first filter that a line fails, else 0.
SELECT
    {% for column in carried %}
    keyed.{{ column }},
    {% endfor %}
    CAST(CASE
        WHEN keyed.basket IS NULL THEN 1
        {% if filtered %}
        WHEN NOT keyed.passes THEN 2
        {% endif %}
        {% if chosen %}
        WHEN chosen.basket IS NULL THEN 3
        {% endif %}
        {% if excluded %}
        WHEN excluded.item IS NOT NULL THEN 4
        {% endif %}
        {% if voided %}
        WHEN voided.item IS NOT NULL OR (keyed.item IS NULL AND keyed.quantity <= 0) THEN 5
        {% endif %}
        ELSE 0
    END AS SMALLINT) AS dropped
FROM {{ keyed }} AS keyed
{% if chosen %}
LEFT JOIN {{ chosen }} AS chosen ON keyed.basket = chosen.basket
{% endif %}
{% if excluded %}
LEFT JOIN (SELECT DISTINCT item FROM {{ excluded }} AS named) AS excluded ON keyed.item = excluded.item
{% endif %}
{% if voided %}
LEFT JOIN {{ voided }} AS voided
    ON keyed.basket = voided.basket AND keyed.item = voided.item
    {% if "segment" in carried %}
    AND keyed.segment IS NOT DISTINCT FROM voided.segment
    {% endif %}
{% endif %}
