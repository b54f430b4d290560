{# Working with blocks of bitmaps. Each of the `tables` has the columns itemset, block and bits. #}
{% from "macros" import same_ids %}

{% macro common_bits(tables, block_bits) -%}
{{ tables | join(".bits & ") }}.bits
{%- endmacro %}

{# It is a column of its own. UNNEST keeps a filter on that column from counting a second time. #}
{% macro count_common_bits(tables, block_bits) -%}
UNNEST([BIT_COUNT({{ common_bits(tables, block_bits) }})])
{%- endmacro %}

{# The join to an itemset's block beside that of `other`. #}
{% macro same_block(bitmaps, itemset, other) -%}
{{ same_ids(bitmaps ~ ".itemset", bitmaps ~ ".block", itemset, other ~ ".block") }}
{%- endmacro %}
