-- Reads a source. Returns its first rows as text, from which a layout is recognised.
SELECT {% for name in columns %}CAST({{ name | quote }} AS VARCHAR){{ "" if loop.last else ", " }}{% endfor %}

FROM {{ source }} AS source
LIMIT {{ rows }}
