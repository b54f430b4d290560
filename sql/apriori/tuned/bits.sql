{# Working with blocks of bitmaps. Each of the `tables` has the columns itemset, block and bits. #}

{% macro common_bits(tables, block_bits) -%}
{{ tables | join(".bits & ") }}.bits
{%- endmacro %}

{# It is a column of its own. UNNEST keeps a filter on that column from counting a second time. #}
{% macro count_common_bits(tables, block_bits) -%}
UNNEST([BIT_COUNT({{ common_bits(tables, block_bits) }})])
{%- endmacro %}

{# The join to an itemset's block beside that of `other`. Given two keys, the planner may join on the block first. #}
{% macro same_block(bitmaps, itemset, other) -%}
{{ bitmaps }}.itemset * 4294967296 + {{ bitmaps }}.block = {{ itemset }} * 4294967296 + {{ other }}.block
{%- endmacro %}
