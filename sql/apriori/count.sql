-- COUNT. Reads the candidates of {{ size }} items, the level that they came from, its links, and the lines.
-- Returns prefix, sibling, count of the frequent candidates.
WITH candidate_items AS (
    SELECT candidates.prefix, candidates.sibling, links.dropped AS code
    FROM {{ candidates }} AS candidates
    INNER JOIN {{ links }} AS links ON candidates.prefix = links.itemset
    UNION ALL
    SELECT candidates.prefix, candidates.sibling, level.last_item
    FROM {{ candidates }} AS candidates
    INNER JOIN {{ level }} AS level ON candidates.sibling = level.id
),

-- A basket holds a candidate if it has a line for each of its items.
occurrences AS (
    SELECT candidate_items.prefix, candidate_items.sibling, lines.basket_no
    FROM candidate_items
    INNER JOIN {{ lines }} AS lines ON candidate_items.code = lines.code
    GROUP BY candidate_items.prefix, candidate_items.sibling, lines.basket_no
    HAVING COUNT(*) = {{ size }}
)

SELECT prefix, sibling, COUNT(*) AS count
FROM occurrences
GROUP BY prefix, sibling
HAVING COUNT(*) >= {{ min_count }}
