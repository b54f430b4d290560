{# Ways to write the same thing that suit one engine. These are the plain ones. #}

{# A work table whose rows each cause much work. #}
{% macro spread(table) -%}
{{ table }}
{%- endmacro %}

{# A number that tells the rows of one stored table apart. #}
{% macro row_key(alias) -%}
ROW_NUMBER() OVER ()
{%- endmacro %}
