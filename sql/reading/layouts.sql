{# From the rows of any layout to one line per item. #}
{% from "reading/macros" import clean %}

-- step: totals
-- Reads a file's rows. Returns name, rows: the values of one column that mark totals rows or a repeated header.
{% set name = "source." ~ column | quote %}
SELECT {{ name }} AS name, COUNT(*) AS rows
FROM {{ source }} AS source
{% if item %}
-- The pattern is slow, so skip the ids that start or end with a digit.
WHERE CASE WHEN {{ item | quote }} IS NULL OR {{ name }} >= 'A' AND {{ name }}[-1] > '9'
    THEN REGEXP_MATCHES({{ name }}, {{ phrase | literal }}) OR {{ name }} = {{ column | literal }}
END
GROUP BY {{ name }}
HAVING COUNT({{ item | quote }}) = 0 OR (COUNT(*) = 1 AND REGEXP_MATCHES({{ name }}, {{ word | literal }}))
    OR BOOL_AND({{ name }} = {{ column | literal }} AND {{ item | quote }} = {{ item | literal }})
{% elif number %}
WHERE REGEXP_MATCHES({{ name }}, {{ word | literal }})
GROUP BY {{ name }}
HAVING MIN({{ number | quote }}) = (SELECT MAX({{ number | quote }}) FROM {{ source }} AS every)
{% else %}
WHERE REGEXP_MATCHES({{ name }}, {{ word | literal }}) OR {{ name }} = {{ column | literal }}
GROUP BY {{ name }}
{% endif %}

-- step: without_totals
-- Reads a file's rows and the values that mark totals. Returns the other rows.
SELECT source.* FROM {{ source }} AS source ANTI JOIN {{ totals }} AS totals ON source.{{ column | quote }} = totals.name

-- step: list_items
-- Reads rows that list their items. Returns number, item.
{% if layout.separator %}
WITH texts AS (
    SELECT
        {{ number | quote }} AS number,
        REGEXP_REPLACE(
            CONCAT_WS({{ layout.separator | literal }}{% for name, _ in cells %}, {{ name | quote }}{% endfor %}),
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

-- step: marks
-- Reads one-hot rows. Returns number, place, mark for each cell that does not say no. A plain yes has no mark.
WITH cells AS (
    SELECT
        {{ number | quote }} AS number,
        UNNEST(RANGE(1, {{ cells | length + 1 }})) AS place,
        UNNEST([{% for name in cells %}CAST({{ name | quote }} AS VARCHAR){{ "" if loop.last else ", " }}{% endfor %}]) AS cell
    FROM {{ rows }} AS rows
    {% if layout.basket %}
    WHERE {{ layout.basket[0] | quote }} IS NOT NULL
    {% endif %}
),

words AS (
    SELECT number, place, cell, LOWER({{ clean("cell") }}) AS word, TRY_CAST(REPLACE(word, ',', '.') AS DOUBLE) AS amount
    FROM cells
    WHERE cell <> '0' AND cell <> 'false'
)

SELECT
    number,
    place,
    CASE WHEN word NOT IN ({{ yes | map("literal") | join(", ") }}) AND amount IS DISTINCT FROM 1 THEN cell END AS mark,
    COALESCE(amount > 0, FALSE) AS is_count
FROM words
WHERE word NOT IN ({{ no | map("literal") | join(", ") }}, 'nan') AND amount IS DISTINCT FROM 0

-- step: odd_marks
-- Reads the marks. Returns the first that is a count, and the first that cannot be read.
SELECT DISTINCT ON (is_count) is_count, number, place, mark
FROM {{ marks }} AS marks
WHERE mark IS NOT NULL
ORDER BY is_count, number, place

-- step: marked_items
-- Reads the marks. Returns number, item.
SELECT number, [{{ layout.item_names | map("literal") | join(", ") }}][place] AS item FROM {{ marks }} AS marks

-- step: attribute_cells
-- Reads rows of attributes. Returns each column twice: to be read as numbers, without the usual words for a
-- missing one, and as the list `sqlminer_texts`.
SELECT
    {{ number | quote }},
    {% for name in cells %}
    {% if name in untyped %}
    CASE WHEN LOWER(TRIM({{ name | quote }})) NOT IN ('?', '-', 'na', 'n/a', '#n/a', 'nan', 'null') THEN {{ clean(name | quote) }} END AS
    {%- endif %} {{ name | quote }},
    {% endfor %}
    [
        {% for name in cells %}
        {{ clean("rows." ~ name | quote) if name in cleaned else "CAST(rows." ~ name | quote ~ " AS VARCHAR)" }}{{ "" if loop.last else "," }}
        {% endfor %}
    ] AS sqlminer_texts
FROM {{ rows }} AS rows

-- step: attribute_items
-- Reads rows of attributes. Returns number, item, the item being `column=value` or `column=[from,to)`.
SELECT
    {{ number | quote }} AS number,
    UNNEST([
        {% for name, sql, bins in cells %}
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

-- step: lines
-- Reads rows and their items. Returns one line per item, and one without an item for a row that has none.
SELECT
    {% for name in basket %}
    rows.{{ name | quote }},
    {% endfor %}
    items.item AS {{ item | quote }}{% for name in kept if name not in basket %}, rows.{{ name | quote }}{% endfor %}

FROM {{ rows }} AS rows
LEFT JOIN (SELECT * FROM {{ items }} AS items WHERE CAST(item AS VARCHAR) <> '') AS items
    ON rows.{{ number | quote }} = items.number
