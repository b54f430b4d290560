{# Joins the rows of a result table to their part of the report. #}
{% macro join_parts(parts, segmented, table) -%}
{% if segmented %}
INNER JOIN {{ parts }} AS parts ON {{ table }}.segment IS NOT DISTINCT FROM parts.segment
{% else %}
CROSS JOIN {{ parts }} AS parts
{% endif %}
{%- endmacro %}
