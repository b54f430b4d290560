-- Reads some sets, the weakest splits of the sets one longer, and every way to take off one item.
-- Returns id, one, other: what is left of those splits, and one more for the sets that inherit none.
SELECT
    step.one AS id,
    COALESCE(from_one.one, weakest.one) AS one,
    COALESCE(from_other.one, weakest.other) AS other
FROM {{ weakest }} AS weakest
INNER JOIN {{ steps }} AS step ON weakest.id = step.id
INNER JOIN {{ candidates }} AS candidates ON step.one = candidates.id
LEFT JOIN {{ one_off }} AS from_one ON weakest.one = from_one.id AND step.other = from_one.other
LEFT JOIN {{ one_off }} AS from_other ON weakest.other = from_other.id AND step.other = from_other.other
WHERE COALESCE(from_one.one, from_other.one) <> 0
UNION ALL
SELECT tree.id, tree.parent, tree.newest
FROM {{ tree }} AS tree
INNER JOIN {{ candidates }} AS candidates ON tree.id = candidates.id
