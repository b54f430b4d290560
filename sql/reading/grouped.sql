-- Reads the articles. Returns item, name, label, is_group, place: each article as itself and as each of its groups.
SELECT item, CAST(item AS VARCHAR) AS name, label, FALSE AS is_group, 0 AS place FROM {{ articles }} AS articles
{% for column in groups %}
UNION ALL
SELECT item, {{ (column ~ "=") | literal }} || group_{{ loop.index }}, CAST(NULL AS VARCHAR), TRUE, {{ loop.index }}
FROM {{ articles }} AS articles
WHERE group_{{ loop.index }} IS NOT NULL
{% endfor %}
