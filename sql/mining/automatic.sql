{#
A run without a threshold. It counts pairs from the lowest count up, and then spends a fixed budget on each level:
on the commonest itemsets, which make the rules, and on the most surprising ones, which may become findings.
`thresholds` are the minimum counts and lengths so far. A segment's budget is in proportion to its baskets.
#}
{% from "findings/macros" import evidence %}

{% macro budget(total, least) -%}
GREATEST({{ total }} * (thresholds.baskets / {{ all_baskets }}), {{ least }})
{%- endmacro %}

{# For each segment and count, how many of the `rows` have that count or more. `owner` is their id in `itemsets`. #}
{% macro at_or_above(rows, owner, itemsets) -%}
SELECT segment_no, count, SUM(tally) OVER (PARTITION BY segment_no ORDER BY count DESC) AS at_or_above
FROM (
    SELECT itemsets.segment_no, tallied.count, COUNT(*) AS tally
    FROM {{ rows }} AS tallied
    INNER JOIN {{ itemsets }} AS itemsets ON tallied.{{ owner }} = itemsets.id
    GROUP BY itemsets.segment_no, tallied.count
) AS counted
{%- endmacro %}

{# Joining an itemset gives a candidate for each sibling before it. This adds them up in the given order. #}
{% macro with_candidates(level, order) -%}
SELECT *, SUM(siblings_before) OVER (
    PARTITION BY segment_no ORDER BY {{ order }} DESC RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
) AS candidates
FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY prefix ORDER BY {{ order }} DESC) - 1 AS siblings_before FROM {{ level }} AS level
) AS placed
{%- endmacro %}

-- step: no_pairs
-- Returns prefix, sibling, weight, count, without any row.
SELECT *, count AS weight FROM {{ no_pairs }} AS no_pairs

-- step: common_pairs
-- Reads all counted pairs. Returns those in at least {{ min_count }} baskets.
SELECT prefix, sibling, count FROM {{ pairs }} AS pairs WHERE count >= {{ min_count }}

-- step: first_thresholds
-- Reads all counted pairs. Returns the thresholds at which each segment's pairs fit its budget.
SELECT
    thresholds.segment_no,
    thresholds.baskets,
    GREATEST(thresholds.min_count, COALESCE(MAX(
        CASE WHEN by_count.at_or_above > {{ budget(most_pairs, least_pairs) }} THEN by_count.count + 1 END
    ), 0)) AS min_count,
    thresholds.max_length,
    thresholds.is_raised
FROM {{ thresholds }} AS thresholds
LEFT JOIN ({{ at_or_above(pairs, "prefix", items) }}) AS by_count ON thresholds.segment_no = by_count.segment_no
GROUP BY thresholds.segment_no, thresholds.baskets, thresholds.min_count, thresholds.max_length, thresholds.is_raised

-- step: surprising_pairs
-- Reads all counted pairs. Returns prefix, sibling, count, surprise of those that most exceed chance. A kit takes
-- part through its head alone.
WITH heads AS (
    SELECT rates.*
    FROM {{ rates }} AS rates
    ANTI JOIN (SELECT code FROM {{ kits }} AS kits WHERE head IS NOT NULL) AS parts ON rates.id = parts.code
)

SELECT prefix, sibling, count, ROUND({{ evidence("count", "expected") }}, 6) AS surprise
FROM (
    SELECT
        pairs.prefix,
        pairs.sibling,
        pairs.count,
        {% for class in range(classes) %}
        {{ "+ " if class else "" }}a.count_{{ class }} * b.rate_{{ class }}
        {% endfor %}
        AS expected
    FROM {{ pairs }} AS pairs
    INNER JOIN heads AS a ON pairs.prefix = a.id
    INNER JOIN heads AS b ON pairs.sibling = b.id
    WHERE pairs.count >= {{ fewest_baskets }}
) AS modelled
WHERE count - expected > SQRT(expected)
ORDER BY surprise DESC, prefix, sibling
LIMIT {{ limit }}

-- step: kept_pairs
-- Reads all counted pairs. Returns those that are frequent or surprising.
SELECT pairs.*
FROM {{ pairs }} AS pairs
INNER JOIN {{ items }} AS items ON pairs.prefix = items.id
INNER JOIN {{ thresholds }} AS thresholds ON items.segment_no = thresholds.segment_no AND pairs.count >= thresholds.min_count
{% if surprising %}
UNION
SELECT prefix, sibling, count FROM {{ surprising }} AS surprising
{% endif %}

-- step: next_thresholds
-- Reads the rules so far and the last level, of {{ size }} items. Returns the thresholds for what follows.
WITH counted AS (
    SELECT
        itemsets.segment_no,
        rules.count,
        COUNT(*) AS rules,
        COUNT(with_parts.itemset) AS rules_with_parts
    FROM {{ rules }} AS rules
    INNER JOIN {{ itemsets }} AS itemsets ON rules.itemset = itemsets.id
    INNER JOIN {{ thresholds }} AS thresholds
        ON itemsets.segment_no = thresholds.segment_no
        AND itemsets.count >= thresholds.min_count AND itemsets.size <= thresholds.max_length
    LEFT JOIN (
        SELECT DISTINCT links.itemset
        FROM {{ links }} AS links
        SEMI JOIN (SELECT code FROM {{ kits }} AS kits WHERE head IS NOT NULL) AS parts ON links.dropped = parts.code
    ) AS with_parts ON rules.itemset = with_parts.itemset
    GROUP BY itemsets.segment_no, rules.count
),

-- The highest count that leaves a segment the rules that it aims at, and how many rules there are from that count.
enough AS (
    SELECT
        summed.segment_no,
        MAX(CASE WHEN summed.rules_above + summed.rules >= {{ budget(aim, least_aim) }} THEN summed.count END) AS min_count,
        SUM(summed.rules) / MAX({{ budget(aim, least_aim) }}) AS rules_over_aim,
        SUM(summed.rules_with_parts) / MAX({{ budget(aim, least_aim) }}) AS kit_rules_over_aim
    FROM (
        SELECT *, SUM(rules) OVER (PARTITION BY segment_no ORDER BY count DESC) - rules AS rules_above FROM counted
    ) AS summed
    INNER JOIN {{ thresholds }} AS thresholds ON summed.segment_no = thresholds.segment_no
    WHERE summed.rules_above < {{ budget(aim, least_aim) }}
    GROUP BY summed.segment_no
),

-- The lowest count at which the next level's candidates fit the budget.
affordable AS (
    SELECT joined.segment_no, MAX(joined.count) + 1 AS min_count
    FROM ({{ with_candidates(frequent, "count") }}) AS joined
    INNER JOIN {{ thresholds }} AS thresholds ON joined.segment_no = thresholds.segment_no
    WHERE joined.candidates > {{ budget(most_candidates, least_candidates) }}
    GROUP BY joined.segment_no
),

judged AS (
    SELECT
        thresholds.*,
        {{ "COALESCE(enough.min_count, thresholds.min_count)" if trusts_confidence else "thresholds.min_count" }} AS for_rules,
        COALESCE(affordable.min_count, 0) AS for_budget,
        COALESCE(enough.rules_over_aim > 3, FALSE) AS is_far_over_aim,
        -- A kit or a repeated order gives a flood of rules with one count, which only a shorter length can stem.
        COALESCE({{ size }} > 2 AND (enough.rules_over_aim > 3 OR enough.kit_rules_over_aim > 0.5), FALSE) AS is_flooded
    FROM {{ thresholds }} AS thresholds
    LEFT JOIN enough ON thresholds.segment_no = enough.segment_no
    LEFT JOIN affordable ON thresholds.segment_no = affordable.segment_no
)

SELECT
    segment_no,
    baskets,
    CASE
        WHEN max_length < {{ size }} OR is_flooded THEN min_count
        WHEN max_length = {{ size }} OR is_far_over_aim THEN for_rules
        ELSE GREATEST(for_rules, for_budget)
    END AS min_count,
    CASE
        WHEN max_length < {{ size }} THEN max_length
        WHEN is_flooded THEN {{ size - 1 }}
        WHEN is_far_over_aim AND for_budget > for_rules THEN {{ size }}
        ELSE max_length
    END AS max_length,
    is_raised
FROM judged

-- step: to_extend
-- Reads the last level. Returns the itemsets to join: the frequent ones, and the most surprising within a budget.
SELECT level.*
FROM {{ level }} AS level
SEMI JOIN (
    SELECT level.id
    FROM {{ level }} AS level
    INNER JOIN {{ thresholds }} AS thresholds
        ON level.segment_no = thresholds.segment_no AND level.count >= thresholds.min_count AND level.size < thresholds.max_length
    {% if surprising %}
    UNION ALL
    SELECT joined.id
    FROM ({{ with_candidates(surprising, "surprise") }}) AS joined
    INNER JOIN {{ thresholds }} AS thresholds ON joined.segment_no = thresholds.segment_no
    WHERE joined.candidates <= {{ budget(most_candidates, least_candidates) }}
    {% endif %}
) AS chosen ON level.id = chosen.id

-- step: pair_surprise
-- Reads level 2 and the surprising pairs. Returns id, segment_no, prefix, surprise.
SELECT level.id, level.segment_no, level.prefix, surprising.surprise
FROM {{ level }} AS level
INNER JOIN {{ surprising }} AS surprising ON level.prefix = surprising.prefix AND level.sibling = surprising.sibling

-- step: surprise
-- Reads a longer level and its links. Returns id, segment_no, prefix, surprise of the sets that clearly beat chance
-- for each item and the rest. Basket sizes are left out, which only flatters a set; the full test follows later.
SELECT level.id, level.segment_no, level.prefix, ROUND(MIN({{ evidence("level.count", "splits.product / thresholds.baskets") }}), 6) AS surprise
FROM (
    SELECT links.itemset, CAST(subset.count AS DOUBLE) * dropped.count AS product, kits.head
    FROM {{ links }} AS links
    INNER JOIN {{ below }} AS subset ON links.subset = subset.id
    INNER JOIN {{ items }} AS dropped ON links.dropped = dropped.id
    LEFT JOIN {{ kits }} AS kits ON links.dropped = kits.code
) AS splits
INNER JOIN {{ level }} AS level ON splits.itemset = level.id
INNER JOIN {{ thresholds }} AS thresholds ON level.segment_no = thresholds.segment_no
GROUP BY level.id, level.segment_no, level.prefix
HAVING MIN({{ evidence("level.count", "splits.product / thresholds.baskets") }}) >= {{ least_surprise }} AND COUNT(splits.head) = 0

-- step: last_thresholds
-- Reads the rules, with consequents of any size. Returns the highest counts that leave the rules aimed at.
SELECT
    thresholds.segment_no,
    thresholds.baskets,
    COALESCE(MAX(CASE WHEN summed.at_or_above >= {{ budget(aim, least_aim) }} THEN summed.count END), thresholds.min_count) AS min_count,
    thresholds.max_length,
    thresholds.is_raised
FROM {{ thresholds }} AS thresholds
LEFT JOIN ({{ at_or_above(rules, "itemset", itemsets) }}) AS summed ON thresholds.segment_no = summed.segment_no
GROUP BY thresholds.segment_no, thresholds.baskets, thresholds.min_count, thresholds.max_length, thresholds.is_raised
