-- Reads a result table. Returns its rows, or those of one segment.
SELECT result.*
FROM {{ table }} AS result
{% if segment %}
INNER JOIN {{ segment }} AS chosen ON result.segment IS NOT DISTINCT FROM chosen.segment
{% endif %}
