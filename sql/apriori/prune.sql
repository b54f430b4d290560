-- PRUNE. Reads the joined candidates, the level that they came from, and its links.
-- Returns prefix, sibling of the candidates whose subsets are all frequent.
WITH candidates AS (
    SELECT * FROM {{ joined }} AS joined
),

-- A candidate's prefix is frequent. Each other subset is one of the prefix's subsets, plus the last item.
subsets AS (
    SELECT candidates.prefix, candidates.sibling, links.subset AS subset_prefix, candidates.last_item
    FROM candidates
    INNER JOIN {{ links }} AS links ON candidates.prefix = links.itemset
),

infrequent AS (
    SELECT subsets.prefix, subsets.sibling
    FROM subsets
    ANTI JOIN {{ level }} AS frequent
        ON subsets.subset_prefix = frequent.prefix AND subsets.last_item = frequent.last_item
)

SELECT candidates.prefix, candidates.sibling
FROM candidates
ANTI JOIN infrequent ON candidates.prefix = infrequent.prefix AND candidates.sibling = infrequent.sibling
