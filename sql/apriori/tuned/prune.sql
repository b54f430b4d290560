-- PRUNE, for many candidates. Returns prefix, sibling of those whose subsets are all frequent.
WITH joined AS (
    -- The cheapest check goes first: the last two items must be a frequent pair.
    SELECT joined.*
    FROM {{ joined }} AS joined
    SEMI JOIN {{ pairs }} AS pairs
        ON joined.next_to_last = pairs.prefix AND joined.last_item = pairs.last_item
){% if size > 3 %},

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
){% endif %}


SELECT joined.prefix, joined.sibling
FROM joined
{% if size > 3 %}
ANTI JOIN infrequent ON joined.prefix = infrequent.prefix AND joined.sibling = infrequent.sibling
{% endif %}
