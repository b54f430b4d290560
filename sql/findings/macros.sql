{# The one test of significance. docs/findings.md explains it. #}

{#
Reads splits with count, count_a, count_b, expected and baskets. Returns them with `log_p`, the log of the chance
of that count or more.

This is Fisher's exact test in a population that is shrunk until it gives the expected count. It is never
larger than the real one, so a set that is rarer than its plain lift allows cannot pass. The four cells are:
             with B   without
  with A     count    only_a
  without    only_b   neither
#}
{% macro with_log_p(splits) -%}
SELECT
    *,
    CASE WHEN count > chance * 1.000001 THEN LEAST(0,
        - {{ log_ratio("count", "chance") }}
        - {{ log_ratio("only_a", "count_a - chance") }}
        - {{ log_ratio("only_b", "count_b - chance") }}
        - {{ log_ratio("neither", "neither - count + chance") }}
        + LN(
            SQRT(
                {{ _stirling("count_a") }} * {{ _stirling("count_b") }}
                * {{ _stirling("only_a + neither") }} * {{ _stirling("only_b + neither") }}
                / {{ _stirling("count_a + only_b + neither") }} / {{ _stirling("count") }}
                / {{ _stirling("only_a") }} / {{ _stirling("only_b") }} / {{ _stirling("neither") }}
            )
            -- Each higher count is less likely by this factor or more, which bounds the whole tail.
            / (1 - only_a * only_b / ((count + 1) * (neither + 1)))
        )
    ) ELSE 0 END AS log_p
FROM (
    SELECT
        *,
        CAST(count_a - count AS DOUBLE) AS only_a,
        CAST(count_b - count AS DOUBLE) AS only_b,
        (count_a - chance) * (count_b - chance) / chance + count - chance AS neither
    FROM (
        SELECT *, GREATEST(expected, CAST(count_a AS DOUBLE) * count_b / baskets) AS chance FROM {{ splits }} AS splits
    ) AS floored
) AS cells
{%- endmacro %}

{# One cell's part of the log of a likelihood ratio. #}
{% macro log_ratio(observed, expected) -%}
{{ observed }} * LN(GREATEST({{ observed }}, 1e-9) / GREATEST({{ expected }}, 1e-9))
{%- endmacro %}

{# What Stirling's formula has under its root, in Gosper's form, which also holds for 0. #}
{% macro _stirling(number) -%}
(PI() * (2 * ({{ number }}) + 1 / 3))
{%- endmacro %}

{# How far a count is above the expected one, as the log of a likelihood ratio. #}
{% macro evidence(count, expected) -%}
CASE WHEN {{ count }} > {{ expected }} THEN {{ count }} * LN({{ count }} / ({{ expected }})) - {{ count }} + {{ expected }} ELSE 0 END
{%- endmacro %}

{# The same for a count below the expected one. #}
{% macro shortfall(count, expected) -%}
CASE WHEN {{ count }} < {{ expected }} THEN {{ log_ratio(count, expected) }} - {{ count }} + {{ expected }} ELSE 0 END
{%- endmacro %}

{# The same for a count above it that cannot pass `most`. #}
{% macro binomial_evidence(count, expected, most) -%}
CASE WHEN {{ count }} > {{ expected }}
    THEN {{ log_ratio(count, expected) }} + {{ log_ratio("(" ~ most ~ " - " ~ count ~ ")", most ~ " - " ~ expected) }} ELSE 0
END
{%- endmacro %}

{% macro adjusted_p(log_p, log_tests) -%}
EXP(LEAST(0, {{ log_p }} + {{ log_tests }}))
{%- endmacro %}

{% macro is_significant(adjusted_p) -%}
{{ adjusted_p }} <= 0.05
{%- endmacro %}

{# Postage and the like, known by a whole label or key. Such a line follows from the order and is not chosen. #}
{% macro is_charge(label) -%}
({{ label }} IN ('POST', 'DOT') OR REGEXP_MATCHES(LOWER({{ label }}), '^((dotcom|standard|express|next day|home|bank|extra) )?(postage|delivery|shipping|freight|carriage|handling|packing|surcharges?|charges|porto|versand|fracht|lieferung|liefer|transport)( (and|&) (packing|handling|packaging))?( ?(charges?|fees?|costs?|kosten|pauschale))?$'))
{%- endmacro %}
