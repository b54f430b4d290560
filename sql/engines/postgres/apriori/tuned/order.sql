{# In order, the pairs of a prefix stay in the cache while they are counted. #}
{% macro by_prefix(columns) -%}
(SELECT prefix, {{ columns }}MEMBERS_BELOW(items, prefix) AS items FROM {{ caller() }} AS unordered ORDER BY prefix OFFSET 0)
{%- endmacro %}
