-- Reads the itemsets, the rules and the labels. Returns id, caption: the labels of each side of a rule.
SELECT
    members.id,
    STRING_AGG(COALESCE(labels.label, CAST(members.item AS VARCHAR)), ', ' ORDER BY members.item) AS caption
FROM (
    SELECT numbered.id, UNNEST(numbered.items) AS item
    FROM {{ numbered }} AS numbered
    SEMI JOIN (
        SELECT antecedent AS id FROM {{ rules }} AS rules UNION ALL SELECT consequent FROM {{ rules }} AS rules
    ) AS sides ON numbered.id = sides.id
) AS members
LEFT JOIN {{ labels }} AS labels ON members.item = labels.item
GROUP BY members.id
