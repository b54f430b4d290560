{# sqlminer bundles #}
{% from "results/fisher" import fisher_tests %}
{% from "segments" import per_segment, same_segment, segment %}

-- step: searched
-- Reads the items. Returns, for each frequent item's own itemset, how large the search was in its
-- segment: id, baskets, frequent_items, segments.
WITH sizes AS (
    SELECT {{ segment("totals") }}totals.baskets, COUNT(*) AS frequent_items, COUNT(*) OVER () AS segments
    FROM {{ items }} AS items
    INNER JOIN {{ totals }} AS totals ON items.count >= totals.min_count {{ same_segment("items", "totals") }}
    GROUP BY {{ segment("totals") }}totals.baskets
)

SELECT single.itemset_id AS id, sizes.baskets, sizes.frequent_items, sizes.segments
FROM {{ itemsets }} AS single
INNER JOIN sizes ON single.size = 1 {{ same_segment("single", "sizes") }}

-- step: one_item_splits
-- Reads links. Returns id, one, other: the splits that take a single item off a set.
SELECT itemset AS id, subset AS one, dropped AS other FROM {{ links }} AS links

-- step: test
-- Reads the splits of sets of {{ size }} items, {{ each }} for each set. Returns id, expected, fisher_p for the sets
-- that sell together more than any of these splits explains. A set is as good as its worst split.
WITH counted AS (
    SELECT
        splits.id,
        whole.count,
        GREATEST(one.count, other.count) AS antecedent_count,
        LEAST(one.count, other.count) AS consequent_count,
        searched.baskets,
        CAST(one.count AS DOUBLE) * other.count / searched.baskets AS expected,
        -- The 5% risk of any false bundle is shared out: half to pairs, a quarter to triples and so on, and
        -- then equally among the segments and among all sets that their frequent items could form.
        0.05 * POWER(0.5, {{ size - 1 }}) / searched.segments
        {% for taken in range(size) %}
        * {{ taken + 1 }} / (searched.frequent_items - {{ taken }})
        {% endfor %}
        AS highest_p
    FROM {{ splits }} AS splits
    INNER JOIN {{ tree }} AS whole ON splits.id = whole.id
    INNER JOIN {{ tree }} AS one ON splits.one = one.id
    INNER JOIN {{ tree }} AS other ON splits.other = other.id
    INNER JOIN {{ searched }} AS searched ON whole.last_item = searched.id
    {% if covered %}
    ANTI JOIN {{ covered }} AS covered ON splits.id = covered.id
    {% endif %}
),

-- The exact test is costly. A set goes without it if a split is not even 1.5 standard deviations up.
hopeful AS (
    SELECT id
    FROM counted
    WHERE count - expected > 1.5 * SQRT(
        expected * (baskets - antecedent_count) / baskets * (baskets - consequent_count) / baskets
    )
    GROUP BY id
    HAVING COUNT(*) = {{ each }}
),

remaining AS (
    SELECT DISTINCT counted.* FROM counted INNER JOIN hopeful ON counted.id = hopeful.id
),

tests AS (
    SELECT DISTINCT count, antecedent_count, consequent_count, baskets, 1 AS rules FROM remaining
),

tested AS (
{{ fisher_tests("tests") }}
)

SELECT remaining.id, MAX(remaining.expected) AS expected, MAX(tested.fisher_p) AS fisher_p
FROM remaining
INNER JOIN tested
    ON remaining.count = tested.count
    AND remaining.antecedent_count = tested.antecedent_count
    AND remaining.consequent_count = tested.consequent_count
    AND remaining.baskets = tested.baskets
GROUP BY remaining.id
HAVING MAX(tested.fisher_p) <= MIN(remaining.highest_p)

-- step: inherited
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
WHERE COALESCE(from_one.one, from_other.one) IS NOT NULL
UNION ALL
SELECT tree.id, tree.prefix, tree.last_item
FROM {{ tree }} AS tree
INNER JOIN {{ candidates }} AS candidates ON tree.id = candidates.id

-- step: weakest
-- Reads splits. Returns id, one, other: for each set, the split that explains most of its count.
SELECT id, one, other
FROM (
    SELECT splits.*, ROW_NUMBER() OVER (
        PARTITION BY splits.id ORDER BY CAST(one.count AS DOUBLE) * other.count DESC, splits.one
    ) AS place
    FROM {{ splits }} AS splits
    INNER JOIN {{ tree }} AS one ON splits.one = one.id
    INNER JOIN {{ tree }} AS other ON splits.other = other.id
) AS ranked
WHERE place = 1

-- step: splits
-- Reads some sets of {{ size }} items. Returns id, one, other: every split into two parts. The first item
-- starts `one`; each further item is dealt to either part, which takes that part a step down the tree.
WITH members_{{ size }} AS (
    SELECT tree.id, tree.prefix, tree.last_item AS item_{{ size }}
    FROM {{ tree }} AS tree
    INNER JOIN {{ candidates }} AS candidates ON tree.id = candidates.id
),

{% for place in range(size - 1, 0, -1) %}
members_{{ place }} AS (
    SELECT members.id, tree.prefix, tree.last_item AS item_{{ place }}{% for later in range(place + 1, size + 1) %}, members.item_{{ later }}{% endfor %}

    FROM members_{{ place + 1 }} AS members
    LEFT JOIN (SELECT * FROM {{ tree }} AS tree WHERE size = {{ place }}) AS tree ON members.prefix = tree.id
),

{% endfor %}
dealt_1 AS (
    SELECT *, item_1 AS one, 0 AS other FROM members_1
){% for place in range(2, size + 1) %},

dealt_{{ place }} AS (
    SELECT
        dealt.id,
        {% for later in range(place + 1, size + 1) %}
        dealt.item_{{ later }},
        {% endfor %}
        CASE WHEN dealt.to_one THEN grown.id ELSE dealt.one END AS one,
        CASE WHEN dealt.to_one THEN dealt.other ELSE grown.id END AS other
    FROM (SELECT *, UNNEST([TRUE, FALSE]) AS to_one FROM dealt_{{ place - 1 }}) AS dealt
    LEFT JOIN (SELECT * FROM {{ tree }} AS tree WHERE size <= {{ place }}) AS grown
        ON CASE WHEN dealt.to_one THEN dealt.one ELSE dealt.other END = grown.prefix
        AND dealt.item_{{ place }} = grown.last_item
){% endfor %}


SELECT id, one, other FROM dealt_{{ size }} WHERE other <> 0

-- step: covered
-- Reads the bundles of one size, and the sets of that size inside longer bundles. Returns id: their
-- subsets of the next size down.
SELECT DISTINCT splits.one AS id
FROM {{ splits }} AS splits
INNER JOIN (
    SELECT id FROM {{ bundles }} AS bundles
    {% if covered %}
    UNION ALL SELECT id FROM {{ covered }} AS covered
    {% endif %}
) AS inside ON splits.id = inside.id

-- step: list
-- Reads the bundles. Returns the best of each segment with their labels, each with the number that match.
WITH measured AS (
    SELECT
        itemsets.itemset_id,
        {{ segment("itemsets") }}
        itemsets.items,
        itemsets.size,
        itemsets.count,
        itemsets.support,
        bundles.expected,
        itemsets.count - bundles.expected AS surplus,
        itemsets.count / bundles.expected AS lift,
        bundles.fisher_p{{ ", itemsets.value" if has_money else "" }}
    FROM {{ bundles }} AS bundles
    INNER JOIN {{ itemsets }} AS itemsets ON bundles.id = itemsets.itemset_id
),

members AS (
    SELECT itemset_id, {{ segment() }}UNNEST(items) AS item FROM measured
),

captions AS (
    SELECT members.itemset_id, STRING_AGG(items.label, ' + ' ORDER BY members.item) AS bundle
    FROM members
    INNER JOIN {{ items }} AS items ON members.item = items.item {{ same_segment("members", "items") }}
    GROUP BY members.itemset_id
)

SELECT *
FROM (
    SELECT
        ROW_NUMBER() OVER (
            {{ per_segment("measured") }}
            ORDER BY measured.{{ sort | quote }} DESC NULLS LAST, measured.surplus DESC, measured.itemset_id
        ) AS rank,
        captions.bundle,
        measured.*,
        COUNT(*) OVER () AS matching
    FROM measured
    INNER JOIN captions ON measured.itemset_id = captions.itemset_id
    {% for wanted in with_items %}
    SEMI JOIN (
        SELECT members.itemset_id FROM members INNER JOIN {{ wanted }} AS wanted ON members.item = wanted.item
    ) AS holding_{{ loop.index }} ON measured.itemset_id = holding_{{ loop.index }}.itemset_id
    {% endfor %}
) AS ranked
{% if limit %}
WHERE rank <= {{ limit }}
{% endif %}
ORDER BY {{ segment() }}rank
