{% from "macros" import lifts %}
-- Reads the confident rules. Returns those that also meet the lift and hold the items asked for.
SELECT rules.*
FROM {{ rules }} AS rules
{% if min_lift %}
INNER JOIN {{ itemsets }} AS consequent ON rules.consequent = consequent.id
INNER JOIN {{ minimums }} AS minimums ON consequent.segment_no = minimums.segment_no
{% endif %}
{% for side, holding in sides %}
SEMI JOIN {{ holding }} AS wanted_{{ side }} ON rules.{{ side }} = wanted_{{ side }}.id
{% endfor %}
{% if min_lift %}
WHERE {{ lifts("rules.count", "rules.antecedent_count", "consequent.count", "minimums.baskets", min_lift) }}
{% endif %}
