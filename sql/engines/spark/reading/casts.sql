{# Outside its ANSI mode, Spark turns what it cannot cast into NULL. #}
{% macro strict_cast(value, type) -%}
CASE WHEN {{ value }} IS NOT NULL THEN COALESCE(
    TRY_CAST({{ value }} AS {{ type }}), RAISE_ERROR(CAST({{ value }} AS VARCHAR) || ' cannot be read as {{ type }}.')
) END
{%- endmacro %}
