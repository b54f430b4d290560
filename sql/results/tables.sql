{# The stored result tables, and the steps that lead up to them. #}
{% from "macros" import ratio %}
{% from "findings/macros" import is_charge %}
{% from "segments" import join_segment_names, same_segment_no, segment %}

-- step: numbered
-- Reads the frequent itemsets and their links. Returns them with sorted items, their flags, and an
-- itemset_id that depends on nothing but the result itself.
WITH linked AS (
    SELECT links.itemset, links.subset, whole.count = part.count AS is_tie
    FROM {{ links }} AS links
    INNER JOIN {{ itemsets }} AS whole ON links.itemset = whole.id
    INNER JOIN {{ itemsets }} AS part ON links.subset = part.id
),

extended AS (
    SELECT subset, BOOL_OR(is_tie) AS has_tie FROM linked GROUP BY subset
),

tied AS (
    SELECT DISTINCT itemset FROM linked WHERE is_tie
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
    min_counts.baskets,
    {% set unknown %}sorted.size = COALESCE(min_counts.max_length, 0){{ " OR searched.id IS NULL" if searched else "" }}{% endset %}
    -- Where the search did not look at the supersets, these two are unknown.
    CASE WHEN NOT ({{ unknown }}) THEN NOT COALESCE(extended.has_tie, FALSE) END AS is_closed,
    CASE WHEN NOT ({{ unknown }}) THEN extended.subset IS NULL END AS is_maximal,
    tied.itemset IS NULL AND sorted.count < min_counts.baskets AS is_generator
FROM sorted
INNER JOIN {{ min_counts }} AS min_counts ON sorted.segment_no = min_counts.segment_no
LEFT JOIN extended ON sorted.id = extended.subset
LEFT JOIN tied ON sorted.id = tied.itemset
{% if searched %}
LEFT JOIN {{ searched }} AS searched ON sorted.id = searched.id
{% endif %}

-- step: captions
-- Reads the itemsets, the rules and the labels. Returns id, caption: the labels of each side of a rule.
WITH members AS MATERIALIZED (
    SELECT numbered.id, UNNEST(numbered.items) AS item
    FROM {{ numbered }} AS numbered
    SEMI JOIN (
        SELECT antecedent AS id FROM {{ rules }} AS rules UNION ALL SELECT consequent FROM {{ rules }} AS rules
    ) AS sides ON numbered.id = sides.id
),

-- Items that share a label are told apart by their keys.
shown AS (
    SELECT
        labels.item,
        CASE
            WHEN COUNT(*) OVER (PARTITION BY labels.label) = 1 THEN labels.label
            ELSE labels.label || ' (' || CAST(labels.item AS VARCHAR) || ')'
        END AS label
    FROM {{ labels }} AS labels
    SEMI JOIN members ON labels.item = members.item
)

SELECT
    members.id,
    STRING_AGG(COALESCE(shown.label, CAST(members.item AS VARCHAR)), ', ' ORDER BY members.item) AS caption
FROM members
LEFT JOIN shown ON members.item = shown.item
GROUP BY members.id

-- step: stored_rules
-- The result table `stored_rules`: all that the views on the rules cannot work out from one row.
WITH identified AS (
    SELECT
        CAST(ROW_NUMBER() OVER (ORDER BY whole.itemset_id, consequent.itemset_id) AS INTEGER) AS rule_id,
        rules.itemset,
        rules.antecedent,
        rules.consequent,
        rules.count,
        rules.expected,
        rules.adjusted_p,
        redundant.itemset IS NOT NULL AS is_redundant
    FROM {{ rules }} AS rules
    INNER JOIN {{ numbered }} AS whole ON rules.itemset = whole.id
    INNER JOIN {{ numbered }} AS consequent ON rules.consequent = consequent.id
    LEFT JOIN (SELECT itemset, consequent FROM {{ redundancy }} AS redundancy WHERE is_redundant) AS redundant
        ON rules.itemset = redundant.itemset AND rules.consequent = redundant.consequent
)

SELECT
    rules.rule_id,
    {{ segment("names") }}
    antecedent.items AS antecedent,
    consequent.items AS consequent,
    {% if has_labels %}
    '{' || left_side.caption || '} => {' || right_side.caption || '}' AS caption,
    {% endif %}
    rules.count,
    antecedent.count AS antecedent_count,
    consequent.count AS consequent_count,
    consequent.baskets,
    {% if has_money %}
    whole_revenue.value,
    (antecedent.count - rules.count) * consequent_revenue.value / consequent.count AS missed_value,
    {% endif %}
    rules.is_redundant,
    rules.expected,
    rules.adjusted_p
FROM identified AS rules
INNER JOIN {{ numbered }} AS antecedent ON rules.antecedent = antecedent.id
INNER JOIN {{ numbered }} AS consequent ON rules.consequent = consequent.id
{{ join_segment_names(segment_names, "consequent") }}
{% if has_labels %}
INNER JOIN {{ captions }} AS left_side ON rules.antecedent = left_side.id
INNER JOIN {{ captions }} AS right_side ON rules.consequent = right_side.id
{% endif %}
{% if has_money %}
INNER JOIN {{ revenue }} AS whole_revenue ON rules.itemset = whole_revenue.itemset
INNER JOIN {{ revenue }} AS consequent_revenue ON rules.consequent = consequent_revenue.itemset
{% endif %}

-- step: itemsets
-- The result table `itemsets`.
SELECT
    numbered.itemset_id,
    {{ segment("names") }}
    numbered.items,
    numbered.size,
    numbered.count,
    {{ ratio("numbered.count", "numbered.baskets") }} AS support,
    numbered.is_closed,
    numbered.is_maximal,
    numbered.is_generator{{ ", revenue.value" if has_money else "" }}
FROM {{ numbered }} AS numbered
{{ join_segment_names(segment_names, "numbered") }}
{% if has_money %}
INNER JOIN {{ revenue }} AS revenue ON numbered.id = revenue.itemset
{% endif %}

-- step: items
-- The result table `items`: every item seen, frequent or not.
SELECT
    {{ segment("names") }}
    counts.item,
    counts.label,
    counts.count,
    {{ ratio("counts.count", "min_counts.baskets") }} AS support
FROM {{ counts }} AS counts
INNER JOIN {{ min_counts }} AS min_counts ON counts.segment_no = min_counts.segment_no
{{ join_segment_names(segment_names, "counts") }}

-- step: segments
-- The result table `segments`.
SELECT names.segment, min_counts.baskets, min_counts.min_count, min_counts.max_length
FROM {{ min_counts }} AS min_counts
INNER JOIN {{ segment_names }} AS names ON min_counts.segment_no = names.segment_no

-- step: levels
-- The result table `levels`: the cost of the search, beside the itemsets that it kept.
SELECT costs.size, costs.candidates, costs.pruned, COALESCE(kept.frequent, 0) AS frequent, costs.seconds
FROM {{ costs }} AS costs
LEFT JOIN (SELECT size, COUNT(*) AS frequent FROM {{ numbered }} AS numbered GROUP BY size) AS kept
    ON costs.size = kept.size
ORDER BY costs.size

-- step: stored_findings
-- The result table `stored_findings`: the findings in their one order, with what the view on them needs.
WITH members AS MATERIALIZED (
    SELECT
        members.id, members.place, members.item, items.label, items.is_charge, items.namesakes,
        COALESCE(kits.family, items.code) AS family
    FROM (
        SELECT id, segment_no, place, UNNEST(items) AS item
        FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY ROUND(log_p, 6), items) AS place FROM {{ findings }} AS findings) AS by_evidence
    ) AS members
    INNER JOIN (
        SELECT
            segment_no, code, item, label,
            {{ is_charge("label") }} AS is_charge,
            COUNT(*) OVER (PARTITION BY segment_no, label) AS namesakes
        FROM {{ items }} AS items
    ) AS items ON members.item = items.item {{ same_segment_no("members", "items") }}
    LEFT JOIN {{ kits }} AS kits ON items.code = kits.code
),

described AS (
    SELECT
        id,
        {% if has_labels %}
        STRING_AGG(REPLACE(label, CHR(31), ' '), CHR(31) ORDER BY item) AS labels,
        STRING_AGG(
            REPLACE(label, CHR(31), ' ') || CASE WHEN namesakes > 1 THEN ' (' || CAST(item AS VARCHAR) || ')' ELSE '' END,
            CHR(31) ORDER BY item
        ) AS captions,
        {% endif %}
        BOOL_OR(is_charge) AS has_charge
    FROM members
    GROUP BY id
),

-- A finding's turn is its worst place among the findings of any of its items. Those with turn 1 share no item,
-- and each leads a family of variants. The items of a loose kit count as one.
turns AS (
    SELECT id, MAX(place) AS turn
    FROM (
        SELECT members.id, DENSE_RANK() OVER (PARTITION BY members.family ORDER BY described.has_charge, members.place) AS place
        FROM members
        INNER JOIN described ON members.id = described.id
    ) AS placed
    GROUP BY id
)

SELECT
    {{ segment("names") }}
    CAST(ROW_NUMBER() OVER (
        PARTITION BY findings.segment_no
        ORDER BY described.has_charge, turns.turn > 1, ROUND(findings.log_p, 6) / turns.turn, findings.items
    ) AS INTEGER) AS rank,
    findings.items,
    {% if has_labels %}
    STRING_SPLIT(described.labels, CHR(31)) AS labels,
    STRING_SPLIT(described.captions, CHR(31)) AS captions,
    {% endif %}
    findings.count,
    findings.expected,
    EXP(findings.log_p) AS fisher_p,
    findings.adjusted_p,
    findings.customers,
    {% if has_money %}
    revenue.value,
    {% endif %}
    findings.is_kit,
    NOT findings.is_covered AS is_bundle,
    described.has_charge
FROM {{ findings }} AS findings
INNER JOIN described ON findings.id = described.id
INNER JOIN turns ON findings.id = turns.id
{{ join_segment_names(segment_names, "findings") }}
{% if has_money %}
INNER JOIN {{ revenue }} AS revenue ON findings.id = revenue.itemset
{% endif %}
