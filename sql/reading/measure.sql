{# What only all of the rows can tell. #}
{% from "reading/casts" import strict_cast %}
{% from "reading/macros" import plain_number, signed %}

-- step: repeated_id
-- Reads a source. Returns a row if a key occurs more than once.
SELECT COUNT(*) AS lines FROM {{ source }} AS source
WHERE {{ columns[0] | quote }} IS NOT NULL
GROUP BY {{ columns | map("quote") | join(", ") }}
HAVING COUNT(*) > 1
LIMIT 1

-- step: formats
-- Reads text columns. Returns for each the ways in which all of its values can be read as numbers or as times.
WITH cells AS (
    {% for name in columns %}
    SELECT DISTINCT {{ loop.index0 }} AS place, {{ name | quote }} AS cell FROM {{ source }} AS source
    {{ "" if loop.last else "UNION ALL" }}
    {% endfor %}
),

read AS (
    SELECT
        place,
        cell,
        -- Skip times: they are no numbers, and there are many distinct ones.
        CASE WHEN CONTAINS(cell, ':') THEN '' ELSE {{ signed("cell") }} END AS number,
        REGEXP_FULL_MATCH(number, '[+-]?(([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d+)(\.\d*)?|\.\d+)([eE][+-]?\d{1,2})?') AS by_point,
        REGEXP_FULL_MATCH(number, '[+-]?(([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d*)?|,\d+)([eE][+-]?\d{1,2})?') AS by_comma
    FROM cells
    WHERE TRIM(cell) <> ''
)

SELECT
    place,
    BOOL_AND(by_point) AS by_point,
    BOOL_AND(by_comma) AS by_comma,
    MIN(cell) FILTER (NOT by_point AND NOT by_comma) AS no_number,
    MIN(cell) FILTER (NOT by_point) AS not_by_point,
    MIN(cell) FILTER (NOT by_comma) AS not_by_comma,
    MIN(cell) FILTER (REGEXP_MATCHES(number, '[.,]')) AS with_mark,
    BOOL_AND(CASE WHEN number <> '' THEN REGEXP_FULL_MATCH(cell, '[-+]?[\d.][\d.eE+-]*') AND NOT SUFFIX(cell, '-') END) AS is_plain,
    BOOL_OR(REGEXP_MATCHES(number, '^0\d|^\+|\d{16}')) AS is_code,
    BOOL_OR(REGEXP_MATCHES(number, '[eE]|\d{13}')) AS is_wide,
    MAX(LENGTH(REGEXP_EXTRACT(number, '\.(\d*)$', 1))) AS point_scale,
    MAX(LENGTH(REGEXP_EXTRACT(number, ',(\d*)$', 1))) AS comma_scale,
    BOOL_OR(CONTAINS(cell, ':')) AS has_time,
    MIN(cell) AS example,
    BOOL_AND(REGEXP_MATCHES(cell, '^\d{4}[-/]\d') AND TRY_CAST(cell AS TIMESTAMP) IS NOT NULL) AS is_iso,
    [
        {% for formats in date_formats %}
        BOOL_AND(
            CASE WHEN REGEXP_MATCHES(cell, '^\d\d?[./-]\d\d?[./-]\d{4}')
                THEN TRY_STRPTIME(cell, [{{ formats | map("literal") | join(", ") }}])
            END IS NOT NULL
        ){{ "" if loop.last else "," }}
        {% endfor %}
    ] AS fits_formats
FROM read
GROUP BY place

-- step: cast
{# An expression, not a SELECT: a text column as a number or a time. #}
CAST({% if formats %}STRPTIME(NULLIF({{ column | quote }}, ''), [{{ formats | map("literal") | join(", ") }}])
{%- elif mark %}{{ plain_number(column | quote, mark) }}
{%- elif is_clean %}{{ column | quote }}
{%- else %}NULLIF(TRIM({{ column | quote }}), '')
{%- endif %} AS {{ type }})

-- step: plain_cast
{# An expression too, for the engines on which formats are not measured. #}
{{ strict_cast("NULLIF(TRIM(" ~ column | quote ~ "), '')", type) }}

-- step: quantiles
-- Reads numeric attributes. Returns for each how many values it has, the two least, and the quantiles.
-- They are taken from the top, so that each is the least value of its bin.
{% for name, sql, bins in columns %}
SELECT
    {{ name | literal }} AS name,
    COUNT(DISTINCT amount) AS distinct_values,
    MIN(DISTINCT amount, 2) AS least_two,
    LIST_TRANSFORM(
        QUANTILE_DISC(-amount, [{% for k in range(1, bins) %}{{ k / bins - 1e-12 }}{{ "" if loop.last else ", " }}{% endfor %}]),
        lambda edge: -edge
    ) AS quantiles
FROM (SELECT CAST(CAST({{ sql }} AS VARCHAR) AS DOUBLE) AS amount FROM {{ rows }} AS rows) AS amounts
WHERE ISFINITE(amount)
{{ "" if loop.last else "UNION ALL" }}
{% endfor %}
