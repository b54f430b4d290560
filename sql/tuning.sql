{# Ways to write the same thing that suit one engine. These are the plain ones. #}

{# Reads a work table on all threads, for a step in which each of its rows causes much work. #}
{% macro in_parallel(table) -%}
{{ table }}
{%- endmacro %}

{# A number that tells the rows of one stored table apart. #}
{% macro row_key(alias) -%}
ROW_NUMBER() OVER ()
{%- endmacro %}
