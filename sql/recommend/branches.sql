-- Reads the antecedents' items, and the branches one step up. Returns step {{ place }} of their prefix tree:
-- antecedents that agree so far share a node. `is_whole` marks the one that ends here.
{% set parent = "above.node" if above else "0" %}
SELECT
    conditions.condition_id,
    conditions.size = {{ place }} AS is_whole,
    {{ parent }} AS parent,
    conditions.code,
    MIN(conditions.condition_id) OVER (PARTITION BY {{ "above.node, " if above else "" }}conditions.code) AS node
FROM {{ conditions }} AS conditions
{% if above %}
INNER JOIN {{ above }} AS above ON conditions.condition_id = above.condition_id
{% endif %}
WHERE conditions.place = {{ place }}
