{# The same on PostgreSQL's bit strings. #}

{% macro common_bits(tables, block_bits) -%}
{{ tables | join(".bits & ") }}.bits
{%- endmacro %}

{% macro count_common_bits(tables, block_bits) -%}
BIT_STRING_COUNT({{ common_bits(tables, block_bits) }})
{%- endmacro %}

{% macro same_block(bitmaps, itemset, other) -%}
{{ bitmaps }}.itemset = {{ itemset }} AND {{ bitmaps }}.block = {{ other }}.block
{%- endmacro %}
