{# The caller's rows of prefix, other `columns` and items, in the form that is quickest to pair up. #}
{% macro by_prefix(columns) -%}
{{ caller() }}
{%- endmacro %}
