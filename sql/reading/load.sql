{# The table that `load` writes. #}
{% from "reading/macros" import clean, key %}

-- step: current_schema
-- Returns the schema that a name without one means.
SELECT CURRENT_SCHEMA() AS name

-- step: cleaned
{# An expression, not a SELECT. #}
{{ clean(column | quote) }}

-- step: table
-- Reads a file's lines. Returns them with their types, and with basket and item in front if those are asked for.
SELECT
    {% if keys %}
    {{ key(keys[0], true) }} AS basket,
    {{ key(keys[1], false) }} AS item,
    {% endif %}
    {% for sql, name in columns %}
    {{ sql }} AS {{ name | quote }}{{ "" if loop.last else "," }}
    {% endfor %}
FROM {{ source }} AS source
