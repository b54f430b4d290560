{# Pieces of SQL that several steps share. #}
{% from "segments" import segment %}

{# The set of codes in a table's column, as a bit string that `holds` tests in constant time. #}
{% macro code_set(table, column, highest_code) -%}
(SELECT BITSTRING_AGG({{ column }}, 0, {{ highest_code }}) FROM {{ table }} AS members)
{%- endmacro %}

{% macro holds(set, code) -%}
GET_BIT({{ set }}, {{ code }}) = 1
{%- endmacro %}

{#
Whether two pairs of ids are the same, as one condition. Given two that name different tables, DuckDB may join on the
weaker one first, and make billions of rows.
#}
{% macro same_ids(first, second, other_first, other_second) -%}
{{ first }} * 4294967296 + {{ second }} = {{ other_first }} * 4294967296 + {{ other_second }}
{%- endmacro %}

{# Whether `count` of `total` reaches a fraction, given as two integers. Cross-multiplied, so nothing is rounded. #}
{% macro reaches(count, total, fraction) -%}
{{ count }} * {{ fraction[1] }} >= {{ total }} * {{ fraction[0] }}
{%- endmacro %}

{% macro ratio(count, total) -%}
CAST({{ count }} AS DOUBLE) / NULLIF({{ total }}, 0)
{%- endmacro %}

{% macro lift(count, antecedent_count, consequent_count, baskets) -%}
CAST({{ count }} AS DOUBLE) * {{ baskets }} / NULLIF(CAST({{ antecedent_count }} AS DOUBLE) * {{ consequent_count }}, 0)
{%- endmacro %}

{# Whether the lift reaches a fraction. These products can pass 64 bits. #}
{% macro lifts(count, antecedent_count, consequent_count, baskets, fraction) -%}
CAST({{ count }} AS DECIMAL(38, 0)) * {{ baskets }} * {{ fraction[1] }}
    >= CAST({{ antecedent_count }} AS DECIMAL(38, 0)) * {{ consequent_count }} * {{ fraction[0] }}
{%- endmacro %}

{# One end of the 95% Wilson interval for `count` of `total`. `sign` is "-" or "+". #}
{% macro wilson(count, total, sign) -%}
{% set z = "CAST(1.959963984540054 AS DOUBLE)" -%}
({{ count }} + {{ z }} * ({{ z }} / 2
    {{ sign }} SQRT(CAST({{ count }} AS DOUBLE) * ({{ total }} - {{ count }}) / {{ total }} + {{ z }} * {{ z }} / 4)))
    / ({{ total }} + {{ z }} * {{ z }})
{%- endmacro %}

{# The lift at the low end of the confidence interval, so that a lucky few baskets do not rank first. #}
{% macro strength(lift) -%}
{{ wilson("count", "antecedent_count", "-") }} * antecedent_count / count * ({{ lift }})
{%- endmacro %}

{# A key, as text where the side that it is compared with is text, as a file's keys are. #}
{% macro key(column, as_text) -%}
{{ "CAST(" ~ column ~ " AS VARCHAR)" if as_text else column }}
{%- endmacro %}

{# A stored rule as text. Only where there are labels is it stored. #}
{% macro rule_text() -%}
{% if has_labels %}caption{% else %}'{' || ARRAY_TO_STRING(antecedent, ', ') || '} => {' || ARRAY_TO_STRING(consequent, ', ') || '}'{% endif %}
{%- endmacro %}

{# A key for some lists of items and their segment. It depends on their texts alone, and so not on their types. #}
{% macro stable_key(lists) -%}
SUBSTRING(MD5(
    COALESCE(REGEXP_REPLACE(CAST(COALESCE({{ segment() }}NULL) AS VARCHAR), ' 00:00:00([+]00)?$', ''), '')
    {% for list in lists %}
    || CHR(30) || ARRAY_TO_STRING(LIST_SORT(CAST({{ list }} AS VARCHAR[]), 'ASC'), CHR(31))
    {% endfor %}
), 1, 16)
{%- endmacro %}

{# A number of 0 or more as text, rounded, with commas between its thousands. #}
{% macro with_commas(number) -%}
{% set digits = "CAST(CAST(FLOOR(" ~ number ~ " + 0.5) AS BIGINT) AS VARCHAR)" -%}
LTRIM(
    {%- for start in range(1, 18, 3) %}{{ " || ',' || " if not loop.first else "" }}SUBSTRING(LPAD({{ digits }}, 18, ' '), {{ start }}, 3){% endfor -%}
, ' ,')
{%- endmacro %}

{# A customer's id, given as text, in the form in which ids are compared: 7, 007 and 7.0 are one. Blank is NULL. #}
{% macro customer_id(text) -%}
CASE
    WHEN REGEXP_MATCHES(TRIM({{ text }}), '^[0-9]+([.]0*)?$')
        THEN COALESCE(NULLIF(LTRIM(SPLIT_PART(TRIM({{ text }}), '.', 1), '0'), ''), '0')
    ELSE NULLIF(TRIM({{ text }}), '')
END
{%- endmacro %}
