{#
All that a step needs in order to work both with and without --by. The session sets `segmented`.

Result tables name a segment by its value, `segment`, which may be NULL. Work tables number it as
`segment_no`, which is 0 without --by. The steps that read every line leave that constant out, for speed.
#}

{# The column, to put in front of a list of columns. #}
{% macro segment(table="", column="segment") -%}
{% if segmented %}{{ table ~ "." if table else "" }}{{ column }}, {% endif %}
{%- endmacro %}

{# The number of a line's segment. #}
{% macro segment_no(lines) -%}
{{ lines ~ ".segment_no" if segmented else "0" }}
{%- endmacro %}

{# The start of a window that runs over each segment by itself. #}
{% macro per_segment(table) -%}
{% if segmented %}PARTITION BY {{ table }}.segment{% endif %}
{%- endmacro %}

{# The end of a join condition. `as_text` compares segments of which only one side is text. #}
{% macro same_segment(one, other, as_text=false) -%}
{% if segmented and as_text -%}
AND CAST({{ one }}.segment AS VARCHAR) IS NOT DISTINCT FROM CAST({{ other }}.segment AS VARCHAR)
{%- elif segmented -%}
AND {{ one }}.segment IS NOT DISTINCT FROM {{ other }}.segment
{%- endif %}
{%- endmacro %}

{% macro same_segment_no(one, other) -%}
{% if segmented %}AND {{ one }}.segment_no = {{ other }}.segment_no{% endif %}
{%- endmacro %}

{# A whole join: each row of `table` meets the row of its segment in `relation`, which has one per segment. #}
{% macro join_segment(relation, alias, table, as_text=false) -%}
{% if segmented -%}
INNER JOIN {{ relation }} AS {{ alias }} ON TRUE {{ same_segment(table, alias, as_text) }}
{%- else -%}
CROSS JOIN {{ relation }} AS {{ alias }}
{%- endif %}
{%- endmacro %}

{# Brings a work table's segment back for a result table, as `names.segment`. #}
{% macro join_segment_names(segment_names, table) -%}
{% if segmented %}INNER JOIN {{ segment_names }} AS names ON {{ table }}.segment_no = names.segment_no{% endif %}
{%- endmacro %}

{# A join that holds a count to its own segment's minimum. Without --by, the lowest minimum is the only one. #}
{% macro own_min_count(min_counts, table, count) -%}
{% if segmented -%}
INNER JOIN {{ min_counts }} AS min_counts ON {{ table }}.segment_no = min_counts.segment_no AND {{ count }} >= min_counts.min_count
{%- endif %}
{%- endmacro %}
