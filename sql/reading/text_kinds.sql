{% from "reading/macros" import signed %}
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
        -- Times are many and distinct, and no numbers.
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
    MIN(cell) FILTER (REGEXP_MATCHES(number, '[.,]')) AS marked,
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
