-- Reads rows of attributes. Returns number, item, the item being `column=value` or `column=[from,to)`.
SELECT
    {{ number | quote }} AS number,
    UNNEST([
        {% for name, kind, sql, bins in cells %}
        {{ (name ~ "=") | literal }} ||
        {% if bins %}
        {# By way of text, so that the FLOAT 0.1 is the edge 0.1. #}
        {% set amount = "CAST(CAST(" ~ sql ~ " AS VARCHAR) AS DOUBLE)" %}
        CASE
            WHEN ISNAN({{ amount }}) THEN NULL
            {% for low, high in bins | reverse %}
            WHEN {{ amount }} >= CAST('{{ low }}' AS DOUBLE) THEN '[{{ low }},{{ high }})'
            {% endfor %}
        END
        {% elif sql %}
        NULLIF(REGEXP_REPLACE(CAST({{ sql }} AS VARCHAR), '(\.\d*[1-9])0+$|\.0+$', '\1'), 'nan')
        {% else %}
        NULLIF(sqlminer_texts[{{ loop.index }}], '')
        {% endif %}
        {{ "" if loop.last else "," }}
        {% endfor %}
    ]) AS item
FROM {{ rows }} AS rows
