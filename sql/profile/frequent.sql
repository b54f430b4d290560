-- Reads counts. Returns how many reach each of the minimum counts.
SELECT {% for least in min_counts %}COUNT(*) FILTER (WHERE count >= {{ least }}){{ ", " if not loop.last else "" }}{% endfor %}

FROM {{ counts }} AS counts
