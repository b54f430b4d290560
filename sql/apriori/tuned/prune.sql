-- PRUNE, after the tuned join. Returns prefix, sibling of the candidates whose subsets are all frequent.
WITH joined AS (
    SELECT * FROM {{ joined }} AS joined
),

-- The prefix and the sibling are frequent. Each other subset is one of the prefix's, plus the last item.
subsets AS (
    SELECT joined.prefix, joined.sibling, links.subset AS subset_prefix, joined.last_item
    FROM joined
    INNER JOIN {{ links }} AS links ON joined.prefix = links.itemset AND joined.next_to_last <> links.dropped
),

infrequent AS (
    SELECT subsets.prefix, subsets.sibling
    FROM subsets
    ANTI JOIN {{ level }} AS frequent
        ON subsets.subset_prefix = frequent.prefix AND subsets.last_item = frequent.last_item
)

SELECT joined.prefix, joined.sibling
FROM joined
ANTI JOIN infrequent ON joined.prefix = infrequent.prefix AND joined.sibling = infrequent.sibling
