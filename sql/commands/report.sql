{# sqlminer report. `shown` are the segments that the page holds, or one row for the whole. It names items by their keys, as text. #}
{% from "macros" import lift, ratio %}
{% from "findings/macros" import is_charge %}
{% from "segments" import join_segment, same_segment, segment %}

-- step: catalog
-- Reads the items. Returns them, and the articles that only the catalog lists.
SELECT {{ segment() }}item, label, count FROM {{ items }} AS items
{% if stored_articles %}
UNION ALL
SELECT {{ segment() }}item, label, count FROM {{ stored_articles }} AS unsold WHERE count = 0
{% endif %}

-- step: segments
-- Reads the totals. Returns the {{ limit }} largest segments, numbered, each with how much is stored of it.
SELECT ROW_NUMBER() OVER (ORDER BY {{ segment("largest") }}largest.baskets) AS segment_no, largest.*
FROM (
    SELECT
        {{ segment("totals") }}totals.baskets,
        totals.min_count,
        CAST(COALESCE({{ segment("totals") }}NULL) AS VARCHAR) AS name,
        {% for name in ["articles", "findings", "rules"] %}
        COALESCE({{ name }}.count, 0) AS {{ name }},
        {% endfor %}
        COUNT(*) OVER () AS segments
    FROM {{ totals }} AS totals
    {% for name, table in [("articles", catalog), ("findings", findings), ("rules", stored_rules)] %}
    LEFT JOIN (
        SELECT {{ segment() }}whole, COUNT(*) AS count FROM (SELECT {{ segment() }}1 AS whole FROM {{ table }} AS stored) AS listed GROUP BY {{ segment() }}whole
    ) AS {{ name }} ON {{ name }}.whole = 1 {{ same_segment("totals", name) }}
    {% endfor %}
    ORDER BY totals.baskets DESC, {{ segment("totals") }}totals.min_count
    LIMIT {{ limit }}
) AS largest

-- step: placed
-- Reads the catalog. Returns the {{ limit }} best sellers of each segment, with their `place` from 0.
SELECT *
FROM (
    SELECT
        shown.segment_no, shown.baskets, catalog.*,
        COUNT(*) OVER (PARTITION BY shown.segment_no, catalog.label) AS namesakes,
        ROW_NUMBER() OVER (PARTITION BY shown.segment_no ORDER BY catalog.count DESC, catalog.item) - 1 AS place
    FROM {{ catalog }} AS catalog
    {{ join_segment(shown, "shown", "catalog") }}
) AS ranked
WHERE place < {{ limit }}

-- step: articles
-- Reads the placed articles. Returns them in order, each with its number of stored rules. Those that share a name get their keys.
SELECT
    placed.segment_no,
    placed.item,
    CAST(placed.item AS VARCHAR) AS key,
    CASE WHEN placed.namesakes > 1 THEN placed.label || ' (' || CAST(placed.item AS VARCHAR) || ')' ELSE placed.label END AS label,
    placed.count,
    {{ "sold.value," if has_money else "" }}
    COALESCE(counted.rules, 0) AS rules,
    {{ is_charge("placed.label") }} AS is_charge
FROM {{ placed }} AS placed
LEFT JOIN (
    SELECT {{ segment() }}item, COUNT(*) AS rules FROM {{ rule_items }} AS members GROUP BY {{ segment() }}item
) AS counted ON placed.item = counted.item {{ same_segment("placed", "counted") }}
{% if has_money %}
LEFT JOIN (
    SELECT {{ segment() }}items[1] AS item, value FROM {{ itemsets }} AS itemsets WHERE size = 1
) AS sold ON placed.item = sold.item {{ same_segment("placed", "sold") }}
{% endif %}
ORDER BY placed.segment_no, placed.place

-- step: partners
-- Reads every pair whose count is stored. Returns the places of each article and its {{ limit }} strongest partners, in order.
WITH members AS (
    SELECT {{ segment() }}rank, UNNEST(items) AS item FROM {{ findings }} AS findings WHERE LEN(items) <= {{ longest_finding }}
),

in_findings AS (
    SELECT DISTINCT {{ segment("one") }}one.item, other.item AS partner
    FROM members AS one
    INNER JOIN members AS other ON one.rank = other.rank {{ same_segment("one", "other") }}
),

pairs AS (
    {% for table in [itemsets, findings] %}
    {% for one, other in [(1, 2), (2, 1)] %}
    SELECT {{ segment() }}items[{{ one }}] AS item, items[{{ other }}] AS partner, count FROM {{ table }} AS sets WHERE LEN(items) = 2
    {{ "UNION" if loop.first else "" }}
    {% endfor %}
    {{ "UNION" if loop.first else "" }}
    {% endfor %}
    {% if stored_partners %}
    UNION
    SELECT {{ segment("one") }}one.item, other.item, partners.count
    FROM {{ stored_partners }} AS partners
    INNER JOIN {{ stored_articles }} AS one ON partners.code = one.code
    INNER JOIN {{ stored_articles }} AS other ON partners.partner = other.code
    {% endif %}
),

measured AS (
    SELECT
        one.segment_no, one.place, other.place AS partner, pairs.count,
        CASE WHEN in_findings.item IS NULL THEN 0 ELSE 1 END AS is_in_finding,
        {{ lift("pairs.count", "one.count", "other.count", "one.baskets") }} AS lift
    FROM pairs
    INNER JOIN {{ placed }} AS one ON pairs.item = one.item {{ same_segment("pairs", "one") }}
    INNER JOIN {{ placed }} AS other ON pairs.partner = other.item {{ same_segment("pairs", "other") }}
    LEFT JOIN in_findings ON pairs.item = in_findings.item AND pairs.partner = in_findings.partner {{ same_segment("pairs", "in_findings") }}
)

SELECT segment_no, place, partner, count, is_in_finding
FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY segment_no, place ORDER BY is_in_finding DESC, count * LN(lift) DESC, partner) AS rank
    FROM measured
    WHERE lift > 1 AND count > 1
) AS ranked
WHERE rank <= {{ limit }}
ORDER BY segment_no, place, rank

-- step: offers
-- Reads the offers. Returns the places of each article and its first {{ limit }}, in order.
SELECT one.segment_no, one.place, other.place AS offered, {{ "offers.reason" if stored_partners else "'together'" }} AS reason
FROM {{ cross_sell }} AS offers
INNER JOIN {{ placed }} AS one ON offers.item = one.item {{ same_segment("offers", "one") }}
INNER JOIN {{ placed }} AS other ON offers.recommended = other.item {{ same_segment("offers", "other") }}
WHERE offers.rank <= {{ limit }}
ORDER BY one.segment_no, one.place, offers.rank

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
    chosen.segment_no, rules.rule_id, CAST(rules.antecedent AS VARCHAR[]) AS antecedent, CAST(rules.consequent AS VARCHAR[]) AS consequent,
    rules.count, chosen.confidence, chosen.lift, chosen.is_significant, rules.is_redundant{{ ", rules.value, rules.missed_value" if has_money else "" }}
FROM chosen
INNER JOIN {{ stored_rules }} AS rules ON chosen.rule_id = rules.rule_id
WHERE chosen.place <= {{ limit }}
ORDER BY chosen.segment_no, chosen.by_strength

-- step: first
-- Reads a table with a `rank`. Returns some `columns` of the first {{ limit }} rows of each segment, in order.
SELECT
    shown.segment_no,
    {% if other_item %}
    CAST(listed.item AS VARCHAR) AS item, CAST(listed.{{ other_item }} AS VARCHAR) AS other,
    {% else %}
    CAST(listed.items AS VARCHAR[]) AS items,
    {% endif %}
    {% for column in columns %}listed.{{ column }}{{ "" if loop.last else ", " }}{% endfor %}

FROM {{ table }} AS listed
{{ join_segment(shown, "shown", "listed") }}
WHERE listed.rank <= {{ limit }}
ORDER BY listed.rank
