-- Reads the articles and their names. Returns item, label: what --exclude may call an article beside its key.
SELECT item, label FROM {{ articles }} AS articles
{% if names %}
UNION ALL
SELECT item, name FROM {{ names }} AS names WHERE is_group
{% endif %}
