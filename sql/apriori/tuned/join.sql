{% from "tuning" import in_parallel %}
-- JOIN, for many candidates: on all threads, and in slices. It also returns the first itemset's last item.
SELECT joined.*
FROM (
    SELECT a.id AS prefix, b.id AS sibling, a.last_item AS next_to_last, b.last_item
    FROM {{ in_parallel(level) if is_large else level }} AS a
    INNER JOIN {{ level }} AS b ON a.prefix = b.prefix AND a.last_item > b.last_item
    {% if slices > 1 %}
    -- Not by id, which may differ when the run is replayed.
    WHERE (a.count + a.last_item) % {{ slices }} = {{ slice }}
    {% endif %}
) AS joined
-- The cheapest pruning is done at once: the last two items must be a frequent pair.
SEMI JOIN {{ pairs }} AS pairs ON joined.next_to_last = pairs.prefix AND joined.last_item = pairs.last_item
