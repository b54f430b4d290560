-- Reads rows and their items. Returns one line per item, and one without an item for a row that has none.
SELECT
    {% for name in basket %}
    rows.{{ name | quote }},
    {% endfor %}
    items.item AS {{ item | quote }}{% for name in carried %}, rows.{{ name | quote }}{% endfor %}

FROM {{ rows }} AS rows
LEFT JOIN (SELECT * FROM {{ items }} AS items WHERE CAST(item AS VARCHAR) <> '') AS items
    ON rows.{{ number | quote }} = items.number
