-- Reads the bundles of one size, and the sets of that size inside longer bundles. Returns id: their
-- subsets of the next size down.
SELECT DISTINCT splits.one AS id
FROM {{ splits }} AS splits
INNER JOIN (
    SELECT id FROM {{ bundles }} AS bundles
    {% if covered %}
    UNION ALL SELECT id FROM {{ covered }} AS covered
    {% endif %}
) AS inside ON splits.id = inside.id
