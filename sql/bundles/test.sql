{% from "results/fisher" import fisher_tests %}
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
    INNER JOIN {{ searched }} AS searched ON whole.newest = searched.id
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
