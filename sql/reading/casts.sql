{# A cast of a user's value, which must fail and not give NULL where it cannot be done. #}
{% macro strict_cast(value, type) -%}
CAST({{ value }} AS {{ type }})
{%- endmacro %}
