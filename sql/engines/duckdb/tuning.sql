{# One thread scans 122,880 rows of a table at a time, but the branches of a union run side by side. #}
{% macro in_parallel(table) -%}
{% if table.rows > 4096 and table.rows < 400000 and table.is_work_table %}
({% for lane in range(4) %}SELECT * FROM {{ table }} WHERE (rowid >> 10) & 3 = {{ lane }}{{ " UNION ALL " if not loop.last else "" }}{% endfor %})
{%- else %}{{ table }}{% endif %}
{%- endmacro %}

{# ROW_NUMBER() would confine the whole statement to one thread. #}
{% macro row_key(alias) -%}
{{ alias }}.rowid
{%- endmacro %}
