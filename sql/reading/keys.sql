{% from "reading/macros" import key %}
-- Reads the source. Returns basket, item and what the options need to know of each line.
SELECT
    {% if where %}
    CASE WHEN {{ where }} THEN TRUE ELSE FALSE END AS passes,
    {% endif %}
    {% if basket_where %}
    CASE WHEN {{ basket_where }} THEN TRUE ELSE FALSE END AS chooses_basket,
    {% endif %}
    {# An expression need not work on the lines that --where leaves out. #}
    {% set before, after = ("CASE WHEN " ~ where ~ " THEN ", " END") if where else ("", "") %}
    {% if quantity %}
    COALESCE({{ before }}{{ quantity }}{{ after }}, 0) AS quantity,
    {% endif %}
    {% if by %}
    {{ before }}{{ by }}{{ after }} AS segment,
    {% endif %}
    {% if value %}
    COALESCE(NULLIF({{ before }}CAST({{ value }} AS DOUBLE){{ after }}, CAST('NaN' AS DOUBLE)), 0) AS value,
    {% endif %}
    {% for name in facts %}
    {{ name | quote }} AS fact_{{ loop.index }},
    {% endfor %}
    {% if unnetted and unnetted[1] == "text" %}
    {{ unnetted[0] | quote }} LIKE '-_%' OR {{ unnetted[0] | quote }} LIKE '%_-' AS is_negative,
    {% elif unnetted %}
    {{ unnetted[0] | quote }} < 0 AS is_negative,
    {% endif %}
    {{ key(basket, true) }} AS basket,
    {{ key(item, false) }} AS item
FROM {{ source }} AS source
