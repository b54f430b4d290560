{# From the rows of any layout to one line per item. #}
{% from "tuning" import in_parallel %}
{% from "reading/macros" import clean, is_error, without_point_zero %}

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
        number,
        CASE
            WHEN NOT REGEXP_MATCHES(text, '^\s*[{[(]') THEN text
            ELSE REGEXP_REPLACE(text, '(?s)^\s*(?:\{(.*)\}|\[([^\]]*|\s*[''"].*)\]|\((\s*[''"].*)\))\s*$', '\1\2\3')
        END AS text
    FROM (
        SELECT {{ number | quote }} AS number, ARRAY_TO_STRING(LIST_FILTER(sqlminer_cells, LAMBDA cell: cell <> ''), {{ layout.separator | literal }}) AS text
        FROM {{ rows }} AS rows
    ) AS joined
),

-- An item in quotes may hold the separator.
parts AS (
    SELECT
        number,
        UNNEST(CASE
            WHEN NOT REGEXP_MATCHES(text, '["''\t\n]') THEN STRING_SPLIT(text, {{ layout.separator | literal }})
            ELSE REGEXP_EXTRACT_ALL(
                text, '\s*("(?:[^"\\]|\\.)*"|''(?:[^''\\]|\\.)*''|[^{{ pattern }}]+)\s*?(?:{{ pattern }}|$)', 1
            )
        END) AS padded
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
    FROM (SELECT number, TRIM(padded) AS part FROM parts) AS trimmed
)
{% else %}
WITH cells AS (
    SELECT {{ number | quote }} AS number, UNNEST(sqlminer_cells) AS cell FROM {{ rows }} AS rows
)
{% endif %}

SELECT number, {{ without_point_zero("item") if layout.has_whole_numbers else "item" }} AS item
FROM (SELECT number, {{ clean("cell") if cleaned else "cell" }} AS item FROM cells WHERE cell IS NOT NULL) AS items
WHERE CAST(item AS VARCHAR) NOT IN (''{% for word in layout.padding %}, {{ word | literal }}{% endfor %}){{ " AND NOT " ~ is_error("item") if cleaned else "" }}

-- step: cells
-- Reads rows with a column for each item or attribute. Returns number, place, cell for the cells that are not empty.
SELECT number, place, CAST(cell AS VARCHAR) AS cell
FROM (
    SELECT {{ number | quote }} AS number, UNNEST(sqlminer_cells) AS cell, GENERATE_SUBSCRIPTS(sqlminer_cells, 1) AS place
    FROM {{ in_parallel(rows) if rows.rows is defined else rows }} AS rows
    {% if layout.basket %}
    WHERE {{ layout.basket[0] | quote }} IS NOT NULL
    {% endif %}
) AS cells
WHERE cell IS NOT NULL

-- step: marks
-- Reads one-hot cells. Returns number, place, mark for each that does not say no. A plain yes has no mark.
WITH words AS (
    SELECT number, place, cell, LOWER({{ clean("cell") }}) AS word, TRY_CAST(REPLACE(word, ',', '.') AS DOUBLE) AS amount
    FROM {{ cells }} AS cells
    WHERE cell <> '0' AND cell <> 'false' AND cell <> 'False' AND cell <> ''
)

SELECT
    number,
    place,
    CASE WHEN word NOT IN ({{ yes | map("literal") | join(", ") }}) AND amount IS DISTINCT FROM 1 THEN cell END AS mark,
    COALESCE(amount > 0, FALSE) AS is_count
FROM words
-- NOT IN would become a join, which DuckDB runs on all cells before the cheap tests above.
WHERE LIST_POSITION([{{ no | map("literal") | join(", ") }}], word) IS NULL AND word IS NOT NULL AND amount IS DISTINCT FROM 0

-- step: odd_marks
-- Reads the marks. Returns the first that is a count, and the first that cannot be read.
SELECT DISTINCT ON (is_count) is_count, number, place, mark
FROM {{ marks }} AS marks
WHERE mark IS NOT NULL
ORDER BY is_count, number, place

-- step: marked_items
-- Reads the marks. Returns number, item.
SELECT marks.number, names.item
FROM {{ marks }} AS marks
INNER JOIN (
    SELECT UNNEST(list) AS item, GENERATE_SUBSCRIPTS(list, 1) AS place FROM (SELECT FROM_JSON({{ names | literal }}, '["VARCHAR"]') AS list)
) AS names ON marks.place = names.place

-- step: lines
-- Reads rows and their items. Returns one line per item, and one without an item for a row that has none.
SELECT
    {% for name in basket %}
    rows.{{ name | quote }},
    {% endfor %}
    items.item AS {{ item | quote }}{% for name in kept if name not in basket %}, rows.{{ name | quote }}{% endfor %}

FROM {{ rows }} AS rows
LEFT JOIN {{ items }} AS items ON rows.{{ number | quote }} = items.number
