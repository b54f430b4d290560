-- The result view `rule_items`: the two lists of each rule as rows.
{% for side in ["antecedent", "consequent"] %}
SELECT rule_id, {{ "segment, " if segmented else "" }}'{{ side }}' AS side, UNNEST({{ side }}) AS item
FROM {{ stored_rules }} AS stored
{{ "UNION ALL" if loop.first else "" }}
{% endfor %}
