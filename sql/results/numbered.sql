-- Reads the frequent itemsets and their links. Returns them with sorted items, their flags, and an
-- itemset_id that depends on nothing but the result itself.
WITH steps AS (
    SELECT links.itemset, links.subset, whole.count = part.count AS is_tie
    FROM {{ links }} AS links
    INNER JOIN {{ itemsets }} AS whole ON links.itemset = whole.id
    INNER JOIN {{ itemsets }} AS part ON links.subset = part.id
),

extended AS (
    SELECT subset, BOOL_OR(is_tie) AS has_tie FROM steps GROUP BY subset
),

tied AS (
    SELECT DISTINCT itemset FROM steps WHERE is_tie
),

sorted AS (
    SELECT id, segment_no, size, LIST_SORT(items) AS items, count FROM {{ itemsets }} AS itemsets
)

SELECT
    sorted.id,
    CAST(ROW_NUMBER() OVER (ORDER BY sorted.segment_no, sorted.size, sorted.items) AS INTEGER) AS itemset_id,
    sorted.segment_no,
    sorted.items,
    sorted.size,
    sorted.count,
    minimums.baskets,
    {% set unknown %}sorted.size = {{ max_length or 0 }}{{ " OR searched.id IS NULL" if searched else "" }}{% endset %}
    -- Where the search did not look at the supersets, these two are unknown.
    CASE WHEN NOT ({{ unknown }}) THEN NOT COALESCE(extended.has_tie, FALSE) END AS is_closed,
    CASE WHEN NOT ({{ unknown }}) THEN extended.subset IS NULL END AS is_maximal,
    tied.itemset IS NULL AND sorted.count < minimums.baskets AS is_generator
FROM sorted
INNER JOIN {{ minimums }} AS minimums ON sorted.segment_no = minimums.segment_no
LEFT JOIN extended ON sorted.id = extended.subset
LEFT JOIN tied ON sorted.id = tied.itemset
{% if searched %}
LEFT JOIN {{ searched }} AS searched ON sorted.id = searched.id
{% endif %}
