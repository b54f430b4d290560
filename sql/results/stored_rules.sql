{% from "results/segment" import segment_column, segment_join %}
-- The result table `stored_rules`: all that the views on the rules cannot work out from one row.
WITH identified AS (
    SELECT
        CAST(ROW_NUMBER() OVER (ORDER BY whole.itemset_id, consequent.itemset_id) AS INTEGER) AS rule_id,
        rules.itemset,
        rules.antecedent,
        rules.consequent,
        rules.count,
        redundant.itemset IS NOT NULL AS is_redundant
    FROM {{ rules }} AS rules
    INNER JOIN {{ numbered }} AS whole ON rules.itemset = whole.id
    INNER JOIN {{ numbered }} AS consequent ON rules.consequent = consequent.id
    LEFT JOIN (SELECT itemset, consequent FROM {{ judged }} AS judged WHERE is_redundant) AS redundant
        ON rules.itemset = redundant.itemset AND rules.consequent = redundant.consequent
)

SELECT
    rules.rule_id,
    {{ segment_column(segment_names) }}
    antecedent.items AS antecedent,
    consequent.items AS consequent,
    {% if captions %}
    '{' || left_side.caption || '} => {' || right_side.caption || '}' AS caption,
    {% endif %}
    rules.count,
    antecedent.count AS antecedent_count,
    consequent.count AS consequent_count,
    consequent.baskets,
    {% if revenue %}
    whole_revenue.value,
    (antecedent.count - rules.count) * consequent_revenue.value / consequent.count AS missed_value,
    {% endif %}
    rules.is_redundant
FROM identified AS rules
INNER JOIN {{ numbered }} AS antecedent ON rules.antecedent = antecedent.id
INNER JOIN {{ numbered }} AS consequent ON rules.consequent = consequent.id
{{ segment_join(segment_names, "consequent") }}
{% if captions %}
INNER JOIN {{ captions }} AS left_side ON rules.antecedent = left_side.id
INNER JOIN {{ captions }} AS right_side ON rules.consequent = right_side.id
{% endif %}
{% if revenue %}
INNER JOIN {{ revenue }} AS whole_revenue ON rules.itemset = whole_revenue.itemset
INNER JOIN {{ revenue }} AS consequent_revenue ON rules.consequent = consequent_revenue.itemset
{% endif %}
