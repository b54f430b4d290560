-- Reads the source. Returns basket, item, with empty text as NULL.
SELECT
    {% if basket_is_text %}NULLIF({{ basket | quote }}, ''){% else %}{{ basket | quote }}{% endif %} AS basket,
    {% if item_is_text %}NULLIF({{ item | quote }}, ''){% else %}{{ item | quote }}{% endif %} AS item
FROM {{ source }} AS source
