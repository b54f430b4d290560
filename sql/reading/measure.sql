{# What only all of the rows can tell. #}
{% from "reading/casts" import strict_cast %}
{% from "reading/macros" import clean, is_no_time, plain_number, signed %}

-- step: repeated_id
-- Reads a source. Returns a row if a key occurs more than once.
SELECT COUNT(*) AS lines FROM {{ source }} AS source
WHERE {{ columns[0] | quote }} IS NOT NULL
GROUP BY {{ columns | map("quote") | join(", ") }}
HAVING COUNT(*) > 1
LIMIT 1

-- step: distinct_cells
-- Reads text columns. Returns place, cell: the distinct values of each.
{% for name in columns %}
SELECT DISTINCT {{ loop.index }} AS place, {{ name | quote }} AS cell FROM {{ source }} AS source
{{ "" if loop.last else "UNION ALL" }}
{% endfor %}

-- step: formats
-- Reads distinct cells. Returns for each column the ways in which all of its values can be read as numbers or as times.
WITH cells AS (
    SELECT place, {{ clean("cell") }} AS cell, cell AS written FROM {{ cells }} AS cells
),

read AS (
    SELECT
        place,
        cell,
        written,
        -- The first two cases only save time. Times are no numbers, and there are many distinct ones.
        CASE
            WHEN CONTAINS(cell, ':') THEN ''
            WHEN REGEXP_FULL_MATCH(cell, '-?[\d.]+') THEN cell
            ELSE {{ signed("cell") }}
        END AS number,
        CASE WHEN NOT {{ is_no_time("cell") }} THEN cell END AS time,
        REGEXP_MATCHES(cell, '^(\d\d?[./ -]\w{1,3}[./ -]|\w{3} \d\d?, )\d\d') AS ends_in_year,
        REGEXP_FULL_MATCH(number, '[+-]?(([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d+)(\.\d*)?|\.\d+)([eE][+-]?\d{1,2})?') AS by_point,
        REGEXP_FULL_MATCH(number, '[+-]?(([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d*)?|,\d+)([eE][+-]?\d{1,2})?') AS by_comma
    FROM cells
)

SELECT
    place,
    BOOL_AND(cell IS NOT DISTINCT FROM written) AS is_clean,
    BOOL_OR(time IS NULL AND cell IS NOT NULL) AS lacks_times,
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
    BOOL_AND(REGEXP_MATCHES(time, '^\d{4}[-/]\d') AND TRY_CAST(time AS TIMESTAMP) IS NOT NULL) FILTER (time IS NOT NULL) AS is_iso,
    BOOL_OR(REGEXP_MATCHES(time, ':\d\d(\.\d+)? ?([+-]\d|Z$)')) AS has_zone,
    BOOL_AND(CASE WHEN LENGTH(time) = 8 THEN TRY_STRPTIME(time, '%Y%m%d') END IS NOT NULL) FILTER (time IS NOT NULL) AS is_compact_date,
    [
        {% for formats in date_formats %}
        BOOL_AND(
            CASE WHEN ends_in_year THEN YEAR(TRY_STRPTIME(time, [{{ formats | map("literal") | join(", ") }}])) > 1000 END IS TRUE
        ) FILTER (time IS NOT NULL){{ "" if loop.last else "," }}
        {% endfor %}
    ] AS fits_formats
FROM read
GROUP BY place
HAVING COUNT(cell) > 0

-- step: cast
{# An expression, not a SELECT: a text column as a number, a time or clean text. #}
{% set text = column | quote if is_clean else clean(column | quote) %}
{% set text = "CASE WHEN NOT " ~ is_no_time(text) ~ " THEN " ~ text ~ " END" if lacks_times else text %}
CAST({% if formats %}STRPTIME({{ text }}, [{{ formats | map("literal") | join(", ") }}])
{%- elif mark %}{{ plain_number(text, mark) }}
{%- elif type == "TIMESTAMPTZ" %}REGEXP_REPLACE({{ text }}, ' ([+-]\d)', '\1')
{%- else %}{{ text }}
{%- endif %} AS {{ type }})

-- step: plain_cast
{# An expression too, for the engines on which formats are not measured. #}
{{ strict_cast("NULLIF(TRIM(" ~ column | quote ~ "), '')", type) }}

-- step: compact_date
{# An expression too: an integer such as 20260131 as a time. #}
{% set digits = "CAST(NULLIF(" ~ column | quote ~ ", 0) AS VARCHAR)" %}
{{ strict_cast("SUBSTRING(" ~ digits ~ ", 1, 4) || '-' || SUBSTRING(" ~ digits ~ ", 5, 2) || '-' || SUBSTRING(" ~ digits ~ ", 7)", "TIMESTAMP") }}
