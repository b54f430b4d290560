-- Values given by the caller, as a table.
SELECT {% for name in names %}CAST(v{{ loop.index }} AS {{ types[loop.index0] }}) AS {{ name | quote }}{{ ", " if not loop.last else "" }}{% endfor %}

FROM (VALUES
{% for row in range(rows) %}
    ({% for name in names %}${{ row * loop.length + loop.index }}{{ ", " if not loop.last else "" }}{% endfor %}){{ "," if not loop.last else "" }}
{% endfor %}
) AS given ({% for name in names %}v{{ loop.index }}{{ ", " if not loop.last else "" }}{% endfor %})
