-- Returns prefix, sibling, count: the counted pairs of one or more slices.
{% for slice in slices %}
SELECT * FROM {{ slice }} AS counted{{ " UNION ALL" if not loop.last else "" }}
{% endfor %}
