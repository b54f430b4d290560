-- Reads the itemsets, the rules and the labels. Returns id, caption: the labels of each side of a rule.
WITH members AS MATERIALIZED (
    SELECT numbered.id, UNNEST(numbered.items) AS item
    FROM {{ numbered }} AS numbered
    SEMI JOIN (
        SELECT antecedent AS id FROM {{ rules }} AS rules UNION ALL SELECT consequent FROM {{ rules }} AS rules
    ) AS sides ON numbered.id = sides.id
),

-- Items that share a label are told apart by their keys.
shown AS (
    SELECT
        labels.item,
        CASE
            WHEN COUNT(*) OVER (PARTITION BY labels.label) = 1 THEN labels.label
            ELSE labels.label || ' (' || CAST(labels.item AS VARCHAR) || ')'
        END AS label
    FROM {{ labels }} AS labels
    SEMI JOIN members ON labels.item = members.item
)

SELECT
    members.id,
    STRING_AGG(COALESCE(shown.label, CAST(members.item AS VARCHAR)), ', ' ORDER BY members.item) AS caption
FROM members
LEFT JOIN shown ON members.item = shown.item
GROUP BY members.id
