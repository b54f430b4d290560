{# The ways that suit Spark. #}

{% macro in_parallel(table) -%}
{{ table }}
{%- endmacro %}

{# ROW_NUMBER would move all rows to one task. #}
{% macro row_key(alias) -%}
MONOTONICALLY_INCREASING_ID()
{%- endmacro %}
