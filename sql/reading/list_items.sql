{% from "reading/macros" import clean %}
-- Reads rows that list their items. Returns number, item.
{% if sign %}
WITH texts AS (
    SELECT
        {{ number | quote }} AS number,
        REGEXP_REPLACE(
            CONCAT_WS({{ sign | literal }}{% for name, _ in cells %}, {{ name | quote }}{% endfor %}),
            '(?s)^\s*(?:\{(.*)\}|\[([^\]]*|\s*[''"].*)\]|\((\s*[''"].*)\))\s*$', '\1\2\3'
        ) AS text
    FROM {{ rows }} AS rows
),

-- An item in quotes may hold the separator.
parts AS (
    SELECT
        number,
        TRIM(UNNEST(REGEXP_EXTRACT_ALL(
            text,
            '\s*("(?:[^"\\]|\\.)*"|''(?:[^''\\]|\\.)*''|[^{{ pattern }}]+)\s*?(?:{{ pattern }}|$)',
            1
        ))) AS part
    FROM texts
),

cells AS (
    SELECT
        number,
        CASE
            WHEN part LIKE '"%"' AND JSON_VALID(part) THEN part ->> '$'
            WHEN part LIKE '''%''' THEN REGEXP_REPLACE(part[2:-2], '\\([''\\])', '\1', 'g')
            ELSE part
        END AS cell
    FROM parts
)
{% else %}
{% set lists = cells | map("last") | select("eq", "list") | list %}
WITH cells AS (
    SELECT
        {{ number | quote }} AS number,
        UNNEST({{ "LIST_CONCAT(" if lists else "[" }}
            {% for name, kind in cells %}
            {% set cell = "[" ~ name | quote ~ "]" if lists and kind != "list" else name | quote %}
            {{ "CAST(" ~ cell ~ " AS VARCHAR" ~ ("[])" if lists else ")") if as_text else cell }}{{ "" if loop.last else "," }}
            {% endfor %}
        {{ ")" if lists else "]" }}) AS cell
    FROM {{ rows }} AS rows
)
{% endif %}

SELECT number, {{ clean("cell") if cleaned else "cell" }} AS item FROM cells WHERE cell IS NOT NULL
