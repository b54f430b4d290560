{# Spark has no bit strings, so a block is a list of 64-bit words. #}

{% macro _word(tables, place) -%}
{% for table in tables %}{{ table }}.bits[{{ place + 1 }}]{{ "" if loop.last else " & " }}{% endfor %}
{%- endmacro %}

{% macro common_bits(tables, block_bits) -%}
[{% for place in range(block_bits // 64) %}{{ _word(tables, place) }}{{ "" if loop.last else ", " }}{% endfor %}]
{%- endmacro %}

{% macro count_common_bits(tables, block_bits) -%}
{% for place in range(block_bits // 64) %}BIT_COUNT({{ _word(tables, place) }}){{ "" if loop.last else " + " }}{% endfor %}
{%- endmacro %}

{% macro same_block(bitmaps, itemset, other) -%}
{{ bitmaps }}.itemset = {{ itemset }} AND {{ bitmaps }}.block = {{ other }}.block
{%- endmacro %}
