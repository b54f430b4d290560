-- Reads a level, the level below and its links. Returns itemset, dropped, subset: for each item of an
-- itemset, the subset without it. Pruning, rules, redundancy and the closed sets all follow these.
SELECT id AS itemset, last_item AS dropped, prefix AS subset FROM {{ level }} AS level
UNION ALL
{% if size == 2 %}
SELECT id, prefix, sibling FROM {{ level }} AS level
{% else %}
SELECT level.id, links.dropped, below.id
FROM {{ level }} AS level
INNER JOIN {{ links }} AS links ON level.prefix = links.itemset
INNER JOIN {{ below }} AS below ON links.subset = below.prefix AND level.last_item = below.last_item
{% endif %}
