{# sqlminer report. `shown` are the segments that the page holds, or one row for the whole. #}
{% from "macros" import lift, ratio %}
{% from "findings/macros" import is_charge %}
{% from "segments" import join_segment, same_segment, segment %}

-- step: segments
-- Reads the totals and the stored rules. Returns the {{ limit }} largest segments, numbered, each with its rules.
SELECT ROW_NUMBER() OVER (ORDER BY {{ segment("largest") }}largest.baskets) AS segment_no, largest.*
FROM (
    SELECT
        {{ segment("totals") }}totals.baskets,
        totals.min_count,
        CAST(COALESCE({{ segment("totals") }}NULL) AS VARCHAR) AS name,
        COALESCE(counted.rules, 0) AS rules,
        COUNT(*) OVER () AS segments
    FROM {{ totals }} AS totals
    LEFT JOIN (
        SELECT {{ segment() }}baskets, COUNT(*) AS rules FROM {{ stored_rules }} AS stored GROUP BY {{ segment() }}baskets
    ) AS counted ON totals.baskets = counted.baskets {{ same_segment("totals", "counted") }}
    ORDER BY totals.baskets DESC, {{ segment("totals") }}totals.min_count
    LIMIT {{ limit }}
) AS largest

-- step: items
-- Reads the items. Returns those that are frequent, in a finding or among the {{ best_sellers }} best sellers, commonest first.
SELECT segment_no, item, item_key, label, count, namesakes, {{ is_charge("label") }} AS is_charge
FROM (
    SELECT
        shown.segment_no, shown.min_count, items.item, CAST(items.item AS VARCHAR) AS item_key, items.label, items.count,
        COUNT(*) OVER (PARTITION BY shown.segment_no, items.label) AS namesakes,
        ROW_NUMBER() OVER (PARTITION BY shown.segment_no ORDER BY items.count DESC, items.item) AS place
    FROM {{ items }} AS items
    {{ join_segment(shown, "shown", "items") }}
) AS ranked
WHERE count >= min_count OR place <= {{ best_sellers }} OR item IN (SELECT UNNEST(items) FROM {{ findings }} AS findings)
ORDER BY segment_no, place

-- step: rules
-- Reads the rules and their measures. Returns the {{ limit }} of each segment that the page holds, strongest first.
-- Strength is count times ln(lift): neither a rare coincidence nor two best sellers score high on it.
WITH measured AS (
    SELECT
        shown.segment_no,
        rules.rule_id,
        CASE WHEN LEN(rules.antecedent) = 1 THEN rules.antecedent[1] END AS article,
        -- Significant rules come first, and redundant ones only where there is room.
        CASE WHEN rules.is_redundant THEN 2 WHEN measures.is_significant THEN 0 ELSE 1 END AS standing,
        measures.is_significant,
        {{ "rules.missed_value," if has_money else "" }}
        {{ lift("rules.count", "rules.antecedent_count", "rules.consequent_count", "rules.baskets") }} AS lift,
        {{ ratio("rules.count", "rules.antecedent_count") }} AS confidence,
        rules.count
    FROM {{ stored_rules }} AS rules
    INNER JOIN {{ measures }} AS measures ON rules.rule_id = measures.rule_id
    {{ join_segment(shown, "shown", "rules") }}
),

ranked AS (
    SELECT
        *,
        ROW_NUMBER() OVER (PARTITION BY segment_no ORDER BY standing, count * LN(lift) DESC, confidence DESC, rule_id)
            AS by_strength,
        ROW_NUMBER() OVER (PARTITION BY segment_no ORDER BY standing, lift DESC, count DESC, rule_id) AS by_lift,
        {% if has_money %}
        ROW_NUMBER() OVER (PARTITION BY segment_no ORDER BY standing, missed_value DESC NULLS LAST, rule_id) AS by_money,
        {% endif %}
        ROW_NUMBER() OVER (PARTITION BY segment_no, article ORDER BY standing, count * LN(lift) DESC, rule_id) AS in_article
    FROM measured
),

chosen AS (
    SELECT segment_no, rule_id, is_significant, lift, confidence, by_strength, ROW_NUMBER() OVER (
        PARTITION BY segment_no
        ORDER BY
            standing,
            CASE
                WHEN by_strength * 2 <= {{ limit }} OR by_lift * 10 <= {{ limit }} THEN 0
                {% if has_money %}
                WHEN by_money * 10 <= {{ limit }} THEN 0
                {% endif %}
                WHEN article IS NOT NULL THEN LEAST(in_article, 4)
                ELSE 4
            END,
            by_strength
    ) AS place
    FROM ranked
)

SELECT
    chosen.segment_no, rules.rule_id, rules.antecedent, rules.consequent, rules.count, chosen.confidence, chosen.lift,
    chosen.is_significant, rules.is_redundant{{ ", rules.value, rules.missed_value" if has_money else "" }}
FROM chosen
INNER JOIN {{ stored_rules }} AS rules ON chosen.rule_id = rules.rule_id
WHERE chosen.place <= {{ limit }}
ORDER BY chosen.segment_no, chosen.by_strength

-- step: pairs
-- Reads the frequent pairs, whether or not they gave a rule. Returns up to {{ limit }} of each segment:
-- the commonest, then each item's strongest in turn.
WITH members AS (
    SELECT {{ segment() }}rank, UNNEST(items) AS item FROM {{ findings }} AS findings
),

in_findings AS (
    SELECT DISTINCT {{ segment("one") }}one.item AS one, other.item AS other
    FROM members AS one
    INNER JOIN members AS other ON one.rank = other.rank {{ same_segment("one", "other") }}
),

pairs AS (
    SELECT
        in_findings.one IS NOT NULL AS is_in_finding,
        shown.segment_no, pairs.itemset_id, one.item AS one, other.item AS other, pairs.count,
        pairs.count * LN({{ lift("pairs.count", "one.count", "other.count", "shown.baskets") }}) AS strength
    FROM (SELECT * FROM {{ itemsets }} AS itemsets WHERE size = 2) AS pairs
    INNER JOIN {{ items }} AS one ON pairs.items[1] = one.item {{ same_segment("pairs", "one") }}
    INNER JOIN {{ items }} AS other ON pairs.items[2] = other.item {{ same_segment("pairs", "other") }}
    {{ join_segment(shown, "shown", "pairs") }}
    LEFT JOIN in_findings ON one.item = in_findings.one AND other.item = in_findings.other {{ same_segment("pairs", "in_findings") }}
),

ranked AS (
    SELECT
        *,
        ROW_NUMBER() OVER (PARTITION BY segment_no ORDER BY count DESC, itemset_id) AS by_count,
        LEAST(
            ROW_NUMBER() OVER (PARTITION BY segment_no, one ORDER BY strength DESC, itemset_id),
            ROW_NUMBER() OVER (PARTITION BY segment_no, other ORDER BY strength DESC, itemset_id)
        ) AS in_item,
        COUNT(*) OVER (PARTITION BY segment_no) AS stored_pairs
    FROM pairs
)

SELECT segment_no, one, other, count, is_in_finding, stored_pairs
FROM (
    SELECT *, ROW_NUMBER() OVER (
        PARTITION BY segment_no
        ORDER BY CASE WHEN by_count * 4 <= {{ limit }} THEN 0 ELSE in_item END, strength DESC, itemset_id
    ) AS place
    FROM ranked
) AS placed
WHERE place <= {{ limit }}
ORDER BY segment_no, place

-- step: findings
-- Reads the findings. Returns the first {{ limit }} of each segment, in order.
SELECT shown.segment_no, findings.items, findings.finding, findings.count, findings.expected
FROM {{ findings }} AS findings
{{ join_segment(shown, "shown", "findings") }}
WHERE findings.rank <= {{ limit }}
ORDER BY findings.rank
