{% from "export/formula" import is_formula %}
-- Reads a result table, always on DuckDB. Returns its rows in order, each cell as the format needs it.
{% macro text(name) %}CAST({{ name }} AS VARCHAR){% endmacro %}
{% macro unbounded(name) %}CASE WHEN ISNAN({{ name }}) THEN 'NaN' WHEN {{ name }} > 0 THEN 'Infinity' ELSE '-Infinity' END{% endmacro %}
SELECT
{% for column in columns %}
    {% set name = "result." ~ column.name | quote %}
    {% set whole = "CAST(" ~ name ~ " AS VARCHAR" ~ ("[])" if column.is_list else ")") if column.kind == "other" else name %}
    {% if format == "parquet" %}
    {{ whole if "HUGEINT" in column.type else name }}
    {% elif format == "json" and column.kind == "measure" %}
    CASE WHEN NOT ISFINITE({{ name }}) THEN TO_JSON({{ unbounded(name) }}) ELSE TO_JSON({{ name }}) END
    {% elif format == "json" %}
    {{ whole }}
    {% elif column.is_list %}
    -- A JSON array reads back exactly, whatever the names hold, and no spreadsheet takes it for a formula.
    {{ text("TO_JSON(" ~ whole ~ ")") }}
    {% elif format == "xlsx" or exact %}
    {{ whole }}
    {% elif column.kind == "measure" and excel %}
    CASE
        WHEN NOT ISFINITE({{ name }}) THEN {{ unbounded(name) }}
        ELSE REPLACE({{ text(name) }}, '.', '{{ "," if excel == "de" else "." }}')
    END
    {% elif column.kind == "integer" and excel %}
    -- From twelve digits on, Excel shows an article number as 4.0E+12 and saves it so.
    CASE WHEN LENGTH({{ text(name) }}) > 11 THEN '="' || {{ name }} || '"' ELSE {{ text(name) }} END
    {% elif column.kind in ["text", "other"] %}
    CASE
        {% if excel %}
        -- What Excel would read as a number or a date. The pattern admits no quote, so this is a constant.
        WHEN REGEXP_FULL_MATCH({{ whole }}, '[ +.,-]*[0-9][0-9eE .,:/%+-]{0,200}') THEN '="' || {{ whole }} || '"'
        {% endif %}
        WHEN {{ is_formula(whole) }} THEN '''' || {{ whole }}
        ELSE {{ whole }}
    END
    {% else %}
    {{ name }}
    {% endif %}
        AS {{ column.name | quote }}{{ "," if not loop.last else "" }}
{% endfor %}
FROM {{ rows }} AS result
ORDER BY {% for name in order %}result.{{ name | quote }}{{ ", " if not loop.last else "" }}{% endfor %}
