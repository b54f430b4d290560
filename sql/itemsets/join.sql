{% from "tuning" import spread %}
-- JOIN. Reads a level. Returns prefix, sibling: two of its itemsets that differ only in their last
-- item. Their union is a candidate for the next level.
SELECT a.id AS prefix, b.id AS sibling, a.last_item AS next_to_last, b.last_item
FROM {{ spread(level) if large else level }} AS a
INNER JOIN {{ level }} AS b ON a.prefix = b.prefix AND a.last_item > b.last_item
{% if slices > 1 %}
-- Not by id, which may differ when the run is replayed.
WHERE (a.count + a.last_item) % {{ slices }} = {{ slice }}
{% endif %}
