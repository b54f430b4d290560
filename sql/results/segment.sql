{# The segment column of a result table, and the join that brings it. Both are empty without --by. #}
{% macro segment_column(segment_names) -%}
{{ "names.segment," if segment_names else "" }}
{%- endmacro %}

{% macro segment_join(segment_names, table) -%}
{% if segment_names %}INNER JOIN {{ segment_names }} AS names ON {{ table }}.segment_no = names.segment_no{% endif %}
{%- endmacro %}

{# The part of a join condition that keeps two result tables to one segment, which may be NULL. #}
{% macro same_segment(segmented, one, other) -%}
{% if segmented %}AND {{ one }}.segment IS NOT DISTINCT FROM {{ other }}.segment{% endif %}
{%- endmacro %}
