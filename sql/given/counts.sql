-- Returns id, count of every given itemset, with 0 for those that no basket holds.
SELECT itemsets.id, COALESCE(found.count, 0) AS count
FROM {{ itemsets }} AS itemsets
LEFT JOIN (
    SELECT id, count FROM {{ members }} AS members WHERE size = 1
    {% for table in counted %}
    UNION ALL
    SELECT id, count FROM {{ table }} AS counted
    {% endfor %}
) AS found ON itemsets.id = found.id
