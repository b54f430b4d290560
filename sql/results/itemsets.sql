{% from "macros" import ratio %}
{% from "results/segment" import segment_column, segment_join %}
-- The result table `itemsets`.
SELECT
    numbered.itemset_id,
    {{ segment_column(segment_names) }}
    numbered.items,
    numbered.size,
    numbered.count,
    {{ ratio("numbered.count", "numbered.baskets") }} AS support,
    numbered.is_closed,
    numbered.is_maximal,
    numbered.is_generator{{ ", revenue.value" if revenue else "" }}
FROM {{ numbered }} AS numbered
{{ segment_join(segment_names, "numbered") }}
{% if revenue %}
INNER JOIN {{ revenue }} AS revenue ON numbered.id = revenue.itemset
{% endif %}
