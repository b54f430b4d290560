-- Reads the articles. Returns item, name, label, is_group: each article as its group or, without one, as itself.
SELECT
    articles.item,
    CASE
        WHEN articles.group_1 IS NOT NULL THEN articles.group_1
        -- The article 12 is not the group 12.
        WHEN taken.name IS NOT NULL THEN {{ (item_column ~ "=") | literal }} || CAST(articles.item AS VARCHAR)
        ELSE CAST(articles.item AS VARCHAR)
    END AS name,
    CASE WHEN articles.group_1 IS NULL THEN articles.label END AS label,
    articles.group_1 IS NOT NULL AS is_group
FROM {{ articles }} AS articles
LEFT JOIN (SELECT DISTINCT group_1 AS name FROM {{ articles }} AS grouped) AS taken
    ON CAST(articles.item AS VARCHAR) = taken.name
