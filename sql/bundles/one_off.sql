-- Reads the tree, and these same splits for the size below. Returns id, one, other: every way to take one
-- item (other) off a set of {{ size }}. It is the set's last item, or one that comes off its parent.
SELECT id, parent AS one, newest AS other FROM {{ tree }} AS tree WHERE size = {{ size }}
{% if shorter %}
UNION ALL
SELECT whole.id, part.id AS one, shorter.other
FROM {{ tree }} AS whole
INNER JOIN {{ shorter }} AS shorter ON whole.parent = shorter.id
INNER JOIN {{ tree }} AS part ON shorter.one = part.parent AND whole.newest = part.newest
WHERE whole.size = {{ size }} AND part.size = {{ size - 1 }}
{% endif %}
