{# The scoring of offers. docs/offers.md explains it. #}

{# A basket's weight, in millionths. Two items say more about each other in a small basket than in a large one. #}
{% macro basket_weight(items) -%}
(1000000 // LEN({{ items }}))
{%- endmacro %}

{# Where the sizes of the baskets are not at hand, each is taken to have four items. #}
{% macro usual_weight(baskets) -%}
{{ baskets }} * 250000
{%- endmacro %}

{# A pair's share of an item's weight. The constants keep a lucky basket or two from scoring high. #}
{% macro pair_score(weight, count, item_weight) -%}
({{ weight }}) / ({{ item_weight }} + 1500000) * (1 - 3 / (4 * ({{ count }})))
{%- endmacro %}

{#
The score of an item for a cart of `size` items. `total` is the sum of their scores for it, each to the power of
`setting.power`. An item that is everybody's partner collects a high total from any large cart, and is marked down.
#}
{% macro cart_score(total, reach, size, setting) -%}
POWER({{ total }}, 1 / {{ setting.power }}) * POWER(0.1 + {{ reach }}, {{ setting.discount }} * (1 / GREATEST({{ size }}, 1) - 1))
{%- endmacro %}

{# Sorts by score and then by `tie`. As one integer it finds the first few faster, and ignores a float's last digits. #}
{% macro sort_key(score, tie) -%}
CAST(FLOOR(LEAST({{ score }}, 40) * 1e8 + 0.5) AS BIGINT) * 2147483648 + {{ tie }}
{%- endmacro %}

{#
Reads candidates with the `keys` of what they are offered for, and code, tier, place, score and `evidence`. Returns each
one once, with its `rank`. Tier 0 has evidence, tier 1 is from the same shelf and tier 2 from the best sellers.
No score is above the one before it.
#}
{% macro in_order(candidates, keys) -%}
SELECT
    {{ keys }}, code, tier, evidence,
    ROW_NUMBER() OVER (PARTITION BY {{ keys }} ORDER BY tier ASC, place ASC) AS rank,
    MIN(score) OVER (PARTITION BY {{ keys }} ORDER BY tier ASC, place ASC) AS score
FROM (
    SELECT
        {{ keys }}, code, MIN(tier) AS tier, MAX(evidence) AS evidence,
        COALESCE(MAX(CASE WHEN tier = 0 THEN place END), MAX(place)) AS place,
        COALESCE(MAX(CASE WHEN tier = 0 THEN score END), MAX(score)) AS score
    FROM {{ candidates }} AS candidates
    GROUP BY {{ keys }}, code
) AS once
{%- endmacro %}

{% macro reason(tier) -%}
CASE {{ tier }} WHEN 0 THEN 'together' WHEN 1 THEN 'group' ELSE 'best seller' END
{%- endmacro %}
