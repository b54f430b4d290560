{# Tests itemsets, kits and rules. Every split of a set into two must beat chance, and the weakest counts. #}
{% from "findings/macros" import adjusted_p, evidence, is_significant, with_log_p %}
{% from "segments" import same_segment_no %}

{#
What a tested set's basket is worth as evidence where some orders are copies. A common set's count varies by `inflation`
times as much. A rare set may be a few orders that were all copied, which is as unlikely as copies are.
#}
{% macro basket_worth() -%}
{% if copied %}
CASE WHEN log_p > -1 OR segment_no IN ({{ clear_segments | join(", ") or "-1" }}) THEN 1 ELSE LEAST(
    1 / {{ inflation }}{% for times, share in copied %}, (1 + LN({{ share }}) * count / log_p) / {{ times }}{% endfor %}
) END
{%- else %}1{% endif %}
{%- endmacro %}

-- step: itemsets
-- Reads the itemsets, their links and what chance gives. Returns each set of two or more items, tested on the
-- splits that take off one item. A kit is tested too, under the id of its head.
{% set splits %}(
    SELECT
        links.itemset, whole.count, subset.count AS count_a, dropped.count AS count_b, whole.baskets,
        whole.independent * subset.excess AS expected
    FROM {{ links }} AS links
    INNER JOIN sets AS whole ON links.itemset = whole.id
    INNER JOIN {{ chance }} AS subset ON links.subset = subset.id
    INNER JOIN {{ chance }} AS dropped ON links.dropped = dropped.id
    {% if kits.rows %}
    UNION ALL
    -- A kit may fill a size class by itself. So it is compared with shuffling the items across all lines.
    SELECT sets.id, sets.count, sets.count, sets.count, sets.baskets, sets.count * rates.line_share
    FROM sets
    INNER JOIN {{ rates }} AS rates ON sets.id = rates.id
    SEMI JOIN {{ kits }} AS kits ON sets.id = kits.head
    {% endif %}
){% endset %}
WITH sets AS MATERIALIZED (
    SELECT itemsets.id, itemsets.segment_no, itemsets.size, itemsets.count, chance.independent, tests.baskets, tests.log_tests
    FROM {{ itemsets }} AS itemsets
    INNER JOIN {{ chance }} AS chance ON itemsets.id = chance.id
    INNER JOIN {{ tests }} AS tests ON itemsets.segment_no = tests.segment_no AND GREATEST(itemsets.size, 2) = tests.size
)

SELECT
    sets.id, sets.segment_no, sets.size, sets.count, sets.baskets, sets.log_tests, weakest.expected,
    CASE WHEN sets.count >= {{ fewest_baskets }} THEN weakest.log_p ELSE 0 END AS log_p
FROM (
    SELECT itemset, MAX(expected) AS expected, MAX(log_p) AS log_p
    FROM ({{ with_log_p(splits) }}) AS splits
    GROUP BY itemset
) AS weakest
INNER JOIN sets ON weakest.itemset = sets.id

-- step: with_segment_votes
-- Reads the tested itemsets of several segments. Returns them with a new `log_tests`. Each segment in which a set
-- stands out is a vote for it. Half of the allowed false alarms go to the sets with votes, in proportion to
-- (votes - 1) ** 2. A segment's own vote is taken off its share, so that its baskets do not count twice.
WITH standing_out AS MATERIALIZED (
    SELECT tested.id, LIST_SORT(itemsets.items) AS items
    FROM {{ tested }} AS tested
    INNER JOIN {{ itemsets }} AS itemsets ON tested.id = itemsets.id
    WHERE ROUND(tested.log_p, 6) < {{ vote_below }}
),

voted AS (
    SELECT items, COUNT(*) AS votes, SUM(POWER(COUNT(*) - 1, 2)) OVER () AS all_weights
    FROM standing_out
    GROUP BY items
    HAVING COUNT(*) > 1
)

SELECT
    tested.id, tested.segment_no, tested.size, tested.count, tested.baskets,
    LN(2) + CASE
        WHEN shares.share IS NULL THEN tested.log_tests
        ELSE -LN(EXP(-tested.log_tests) + shares.share * tested.baskets / {{ all_baskets }})
    END AS log_tests,
    tested.expected,
    tested.log_p
FROM {{ tested }} AS tested
LEFT JOIN (
    SELECT standing_out.id, POWER(voted.votes - 2, 2) / voted.all_weights AS share
    FROM standing_out
    INNER JOIN voted ON standing_out.items = voted.items
    WHERE voted.votes > 2
) AS shares ON tested.id = shares.id

-- step: promising
-- Reads the tested itemsets. Returns the ids of those whose adjusted p is under 1. No other can gain by more tests.
SELECT id FROM {{ tested }} AS tested WHERE log_p + log_tests < 0

-- step: customers
-- Reads the occurrences of some itemsets, and the buyers. Returns itemset, customers, how many of those have no name,
-- and of the customer with the most of those baskets, their number and that customer's share of all baskets.
-- Half a share is less than one basket, so adding it only carries the top customer's share through the MAX.
SELECT
    itemset, COUNT(*) AS customers, COUNT(CASE WHEN share = 0 THEN 1 END) AS unnamed,
    MAX(baskets) AS top_baskets, MAX(baskets + share / 2) - MAX(baskets) AS half_top_share
FROM (
    SELECT occurrences.itemset, COUNT(*) AS baskets, MAX(buyers.share) AS share
    FROM {{ occurrences }} AS occurrences
    INNER JOIN {{ buyers }} AS buyers ON occurrences.basket = buyers.basket
    GROUP BY occurrences.itemset, buyers.customer_no
) AS by_customer
GROUP BY itemset

-- step: with_customers
-- Reads the tested itemsets and their customers. Returns them with `customers` and `weight`, the share of the
-- evidence that is left when a customer's repeats count once. The top customer's repeats are taken out first,
-- with that customer's share of the expected count, so that one habit cannot lend its lift to a few others.
{% set others = "(count - top_baskets + 1)" %}
{% set witnesses = "(customers - unnamed + unnamed * " ~ basket_worth() ~ ")" %}
SELECT
    id, segment_no, size, count, baskets, log_tests, expected, log_p, customers,
    CASE
        WHEN customers IS NULL OR customers < {{ fewest_customers }} THEN 0
        WHEN customers = count THEN {{ witnesses }} / count
        ELSE LEAST(1, COALESCE(
            {{ witnesses }} / {{ others }}
            * ({{ evidence(others, "expected * GREATEST(1 - 2 * half_top_share, 1e-9)") }})
            / NULLIF({{ evidence("count", "expected") }}, 0),
            0
        ))
    END AS weight
FROM {{ tested }} AS tested
LEFT JOIN {{ customers }} AS counted ON tested.id = counted.itemset

-- step: without_customers
-- Reads the tested itemsets. Returns them as above, where each basket is a customer of its own.
SELECT *, count AS customers, {{ basket_worth() }} AS weight FROM {{ tested }} AS tested

-- step: rules
-- Reads the rules and the tested itemsets. Returns the rules with `expected` and `adjusted_p`.
-- With one item on the right, a rule's splits are just those that take one item off its itemset.
SELECT
    rules.itemset, rules.size, rules.antecedent, rules.consequent, rules.count,
    tested.expected,
    {{ adjusted_p("tested.log_p * tested.weight", "tested.log_tests") }} AS adjusted_p
FROM {{ rules }} AS rules
INNER JOIN {{ tested }} AS tested ON rules.itemset = tested.id
WHERE rules.consequent_prefix = 0
{% if has_longer_consequents %}
{% set between_the_sides %}(
    SELECT
        rules.itemset, rules.size, rules.antecedent, rules.consequent, rules.count,
        left_side.count AS count_a, right_side.count AS count_b, tested.baskets,
        whole.independent * left_side.excess * right_side.excess AS expected,
        whole.independent * rules.excess_without_one AS expected_without_one,
        tested.log_p AS itemset_log_p, tested.weight, tested.log_tests
    FROM (
        SELECT rules.itemset, rules.size, rules.antecedent, rules.consequent, rules.count, MAX(rest.excess) AS excess_without_one
        FROM {{ rules }} AS rules
        LEFT JOIN {{ links }} AS of_antecedent ON rules.antecedent = of_antecedent.itemset
        INNER JOIN {{ links }} AS links
            ON rules.itemset = links.itemset AND COALESCE(of_antecedent.dropped, rules.antecedent) = links.dropped
        INNER JOIN {{ chance }} AS rest ON links.subset = rest.id
        WHERE rules.consequent_prefix <> 0
        GROUP BY rules.itemset, rules.size, rules.antecedent, rules.consequent, rules.count
    ) AS rules
    INNER JOIN {{ tested }} AS tested ON rules.itemset = tested.id
    INNER JOIN {{ chance }} AS whole ON rules.itemset = whole.id
    INNER JOIN {{ chance }} AS left_side ON rules.antecedent = left_side.id
    INNER JOIN {{ chance }} AS right_side ON rules.consequent = right_side.id
){% endset %}
UNION ALL
-- A longer consequent adds the split between the two sides. The itemset's one-item splits must pass too.
SELECT
    itemset, size, antecedent, consequent, count,
    GREATEST(expected, expected_without_one),
    {{ adjusted_p("GREATEST(log_p, itemset_log_p) * weight", "log_tests") }}
FROM ({{ with_log_p(between_the_sides) }}) AS splits
{% endif %}

-- step: candidates
-- Reads the tested itemsets. Returns the significant ones that may be findings: those that name each kit by its
-- head, and meet the user's thresholds. A long set has very many splits, so it is left out if a superset is in.
WITH significant AS MATERIALIZED (
    SELECT tested.*
    FROM {{ tested }} AS tested
    {% if wanted %}
    SEMI JOIN {{ wanted }} AS wanted ON tested.id = wanted.itemset
    {% endif %}
    {% if kits.rows %}
    ANTI JOIN (
        SELECT links.itemset
        FROM {{ links }} AS links
        SEMI JOIN (SELECT code FROM {{ kits }} AS kits WHERE head IS NOT NULL) AS parts ON links.dropped = parts.code
    ) AS with_parts ON tested.id = with_parts.itemset
    {% endif %}
    WHERE {{ is_significant(adjusted_p("tested.log_p * tested.weight", "tested.log_tests")) }}
)

SELECT significant.*, itemsets.items
FROM significant
INNER JOIN {{ itemsets }} AS itemsets ON significant.id = itemsets.id
{% if longest > always_tested %}
ANTI JOIN (
    SELECT links.subset
    FROM {{ links }} AS links
    SEMI JOIN (SELECT id FROM significant WHERE size > {{ always_tested + 1 }}) AS longer ON links.itemset = longer.id
) AS inside ON significant.id = inside.subset
WHERE significant.size <= {{ longest_tested }}
{% endif %}

-- step: wanted
-- Reads the rules that meet the user's thresholds. Returns their itemsets, and the kits that meet them too.
SELECT itemset FROM {{ rules }} AS rules
UNION ALL
SELECT tested.id
FROM {{ tested }} AS tested
{% for holding in holdings %}
SEMI JOIN {{ holding }} AS holding_{{ loop.index }} ON tested.id = holding_{{ loop.index }}.id
{% endfor %}
WHERE tested.size = 1 AND tested.baskets >= tested.count * {{ min_lift }}

-- step: with_heads
-- Reads the items that a constraint names. Returns them with the heads of their kits.
SELECT item FROM {{ wanted }} AS wanted
UNION
SELECT heads.item
FROM {{ kits }} AS kits
INNER JOIN {{ items }} AS parts ON kits.code = parts.id
INNER JOIN {{ items }} AS heads ON kits.head = heads.id
SEMI JOIN {{ wanted }} AS wanted ON parts.item = wanted.item

-- step: other_splits
-- Reads the candidates. Returns itemset, part_a, part_b, expected, log_p of their splits into parts of two or more
-- items. A split is a number whose bits say which items go into part A; the last item never does.
{% set in_part_a = "(split >> CAST(place - 1 AS INTEGER)) & 1" %}
{% set splits %}(
    SELECT
        dealt.id AS itemset, dealt.count, dealt.baskets, a.id AS part_a, b.id AS part_b, a.count AS count_a,
        b.count AS count_b, dealt.independent * a.excess * b.excess AS expected
    FROM (
        SELECT
            id, segment_no, count, baskets, independent,
            LIST_FILTER(items, LAMBDA item, place: {{ in_part_a }} = 1) AS items_a,
            LIST_FILTER(items, LAMBDA item, place: {{ in_part_a }} = 0) AS items_b
        FROM (
            SELECT
                candidates.id, candidates.segment_no, candidates.size, candidates.count, candidates.baskets,
                candidates.items, chance.independent, UNNEST(RANGE(3, CAST(POWER(2, candidates.size - 1) AS BIGINT))) AS split
            FROM {{ candidates }} AS candidates
            INNER JOIN {{ chance }} AS chance ON candidates.id = chance.id
            WHERE candidates.size >= 4
        ) AS numbered
        WHERE BIT_COUNT(split) BETWEEN 2 AND size - 2
    ) AS dealt
    INNER JOIN parts AS a ON dealt.items_a = a.items {{ same_segment_no("dealt", "a") }}
    INNER JOIN parts AS b ON dealt.items_b = b.items {{ same_segment_no("dealt", "b") }}
){% endset %}
WITH parts AS MATERIALIZED (
    SELECT itemsets.id, itemsets.segment_no, itemsets.items, chance.count, chance.excess
    FROM {{ itemsets }} AS itemsets
    INNER JOIN {{ chance }} AS chance ON itemsets.id = chance.id
    -- A part of a candidate ends with one of its items.
    SEMI JOIN (
        SELECT links.dropped
        FROM {{ links }} AS links
        SEMI JOIN (SELECT id FROM {{ candidates }} AS candidates WHERE size >= 4) AS long_sets ON links.itemset = long_sets.id
    ) AS members ON itemsets.last_item = members.dropped
    WHERE itemsets.size BETWEEN 2 AND (SELECT MAX(size) - 2 FROM {{ candidates }} AS candidates)
)

SELECT itemset, part_a, part_b, expected, log_p FROM ({{ with_log_p(splits) }}) AS splits

-- step: findings
-- Reads the candidates and their other splits. Returns the findings, with each kit's parts beside its head.
-- `is_covered` marks a finding of whose baskets a quarter or more also hold one larger finding.
WITH passed AS MATERIALIZED (
    SELECT *
    FROM (
        SELECT
            candidates.id, candidates.segment_no, candidates.size, candidates.items, candidates.count,
            candidates.customers, candidates.log_tests,
            {% if other_splits %}
            GREATEST(candidates.expected, COALESCE(other.expected, 0)) AS expected,
            GREATEST(candidates.log_p, COALESCE(other.log_p, candidates.log_p)) * candidates.weight AS log_p
        FROM {{ candidates }} AS candidates
        LEFT JOIN (
            SELECT itemset, MAX(expected) AS expected, MAX(log_p) AS log_p FROM {{ other_splits }} AS splits GROUP BY itemset
        ) AS other ON candidates.id = other.itemset
            {% else %}
            candidates.expected,
            candidates.log_p * candidates.weight AS log_p
        FROM {{ candidates }} AS candidates
            {% endif %}
    ) AS weakest
    WHERE {{ is_significant(adjusted_p("log_p", "log_tests")) }}
),

subsets AS (
    SELECT UNNEST([links.subset, links.dropped]) AS id, passed.count
    FROM {{ links }} AS links
    INNER JOIN passed ON links.itemset = passed.id
    {% if other_splits %}
    UNION ALL
    SELECT UNNEST([part_a, part_b]), passed.count
    FROM {{ other_splits }} AS splits
    INNER JOIN passed ON splits.itemset = passed.id
    {% endif %}
){% if kits.rows %},

-- Each finding with a kit, and the parts to add to it.
kit_parts AS (
    SELECT members.id, LIST(parts.item) AS items
    FROM (
        SELECT id, id AS code FROM passed WHERE size = 1
        UNION ALL
        SELECT links.itemset, links.dropped FROM {{ links }} AS links SEMI JOIN passed ON links.itemset = passed.id
    ) AS members
    INNER JOIN {{ kits }} AS kits ON members.code = kits.head
    INNER JOIN {{ items }} AS parts ON kits.code = parts.id
    GROUP BY members.id
){% endif %}


SELECT
    passed.id,
    passed.segment_no,
    {% if kits.rows %}
    LIST_SORT(CASE WHEN kit_parts.id IS NULL THEN passed.items ELSE LIST_CONCAT(passed.items, kit_parts.items) END) AS items,
    {% else %}
    LIST_SORT(passed.items) AS items,
    {% endif %}
    passed.count,
    passed.expected,
    passed.log_p,
    {{ adjusted_p("passed.log_p", "passed.log_tests") }} AS adjusted_p,
    passed.customers,
    passed.size = 1 AS is_kit,
    COALESCE(4 * longer.count >= passed.count, FALSE) AS is_covered
FROM passed
LEFT JOIN (SELECT id, MAX(count) AS count FROM subsets GROUP BY id) AS longer ON passed.id = longer.id
{% if kits.rows %}
LEFT JOIN kit_parts ON passed.id = kit_parts.id
{% endif %}
