{# From the cells of attributes to items. A column is known by its `place`, and each distinct value is looked at once. #}
{% from "reading/macros" import clean, is_error, is_missing %}

-- step: values
-- Reads the cells. Returns place, written, text, cell, cells: each distinct value as it was written and cleaned, and how
-- often it occurs. `cell` lacks the usual words for a missing number.
SELECT *, CASE WHEN NOT {{ is_missing("text") }} THEN text END AS cell
FROM (
    SELECT place, written, {{ clean("written") if cleaned else "NULLIF(written, '')" }} AS text, cells
    FROM (SELECT place, cell AS written, COUNT(*) AS cells FROM {{ cells }} AS cells GROUP BY place, cell) AS counted
) AS cleaned
WHERE NOT {{ is_error("text") }}

-- step: of_columns
-- Reads the values. Returns place, cell of some columns.
SELECT place, cell FROM {{ values }} AS seen WHERE place IN ({{ places | join(", ") or "0" }})

-- step: amounts
-- Reads the values. Returns them with `digits` and `amount` in the columns of numbers.
-- The way is by text, so that the FLOAT 0.1 is the edge 0.1.
SELECT place, written, text, cells, digits, CAST(digits AS DOUBLE) AS amount
FROM (
    SELECT
        *,
        CASE
            WHEN cell IS NULL THEN CAST(NULL AS VARCHAR)
            {% for sql, places in casts %}
            WHEN place IN ({{ places | join(", ") }}) THEN CAST({{ sql }} AS VARCHAR)
            {% endfor %}
        END AS digits
    FROM {{ values }} AS seen
) AS cast_values

-- step: quantiles
-- Reads the amounts. Returns place, edges of the columns with more values than bins. Each edge is the least value of
-- its bin, and the first bin is never empty.
WITH running AS (
    SELECT
        *,
        SUM(cells) OVER (PARTITION BY place ORDER BY amount) AS up_to_here,
        SUM(cells) OVER (PARTITION BY place) AS total,
        COUNT(*) OVER (PARTITION BY place) AS distinct_values
    FROM (
        SELECT place, bins, amount, SUM(cells) AS cells
        FROM {{ amounts }} AS amounts
        INNER JOIN (SELECT UNNEST(list) AS bins, GENERATE_SUBSCRIPTS(list, 1) AS place FROM (SELECT CAST({{ bins | literal }} AS INTEGER[]) AS list)) USING (place)
        WHERE bins > 0 AND ISFINITE(amount)
        GROUP BY place, bins, amount
    ) AS counted
)

SELECT
    place,
    COALESCE(
        LIST(amount ORDER BY amount) FILTER (WHERE (up_to_here * bins - 1) // total > ((up_to_here - cells) * bins - 1) // total),
        [MIN(amount)]
    ) AS edges
FROM running
WHERE distinct_values > bins AND up_to_here > cells
GROUP BY place

-- step: items
-- Reads the cells and the amounts. Returns number, item, the item being `column=value` or `column=[from,to)`.
WITH columns AS (
    SELECT UNNEST(list, max_depth := 2), GENERATE_SUBSCRIPTS(list, 1) AS place
    FROM (
        SELECT FROM_JSON({{ columns | literal }}, '[{"name": "VARCHAR", "is_number": "BOOLEAN", "bins": [{"low": "DOUBLE", "name": "VARCHAR"}]}]') AS list
    )
),

named AS MATERIALIZED (
    SELECT
        place,
        written,
        columns.name || '=' || CASE
            WHEN NOT is_number THEN text
            WHEN bins IS NULL THEN REGEXP_REPLACE(digits, '(\.\d*[1-9])0+$|\.0+$', '\1')
            ELSE LIST_FILTER(bins, LAMBDA bin: bin.low <= amount)[-1].name
        END AS item
    FROM {{ amounts }} AS amounts
    INNER JOIN columns USING (place)
)

SELECT cells.number, named.item FROM {{ cells }} AS cells INNER JOIN named ON cells.place = named.place AND cells.cell = named.written
WHERE named.item IS NOT NULL
