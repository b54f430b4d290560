-- Reads the articles' names. Returns item, ancestor: an article or a group, and a group that holds all of it.
-- Of two groups with the same articles, the one named later is the ancestor.
WITH sizes AS (
    SELECT name, MIN(place) AS place, COUNT(*) AS articles FROM {{ names }} AS names GROUP BY name
),

shared AS (
    SELECT part.name AS item, whole.name AS ancestor, COUNT(*) AS articles
    FROM {{ names }} AS part
    INNER JOIN {{ names }} AS whole ON part.item = whole.item
    WHERE whole.is_group AND part.place <> whole.place
    GROUP BY part.name, whole.name
)

SELECT shared.item, shared.ancestor
FROM shared
INNER JOIN sizes AS part ON shared.item = part.name
INNER JOIN sizes AS whole ON shared.ancestor = whole.name
WHERE shared.articles = part.articles AND (part.articles < whole.articles OR part.place < whole.place)
