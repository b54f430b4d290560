-- Reads the judged or keyed lines. Returns those that count, each under every name that it is mined as.
SELECT
    lines.basket,
    {{ "names.name" if names else "lines.item" }} AS item{% for column in extras %}, lines.{{ column }}{% endfor %}

FROM {{ lines }} AS lines
{% if names %}
LEFT JOIN {{ names }} AS names ON lines.item = names.item
{% endif %}
WHERE {{ "lines.dropped = 0" if filtered else "lines.basket IS NOT NULL" }}
