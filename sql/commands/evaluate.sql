{# sqlminer evaluate #}
{% from "macros" import key, lift, lifts, ratio, reaches %}
{% from "segments" import join_segment, per_segment, same_segment, segment, segment_no %}

-- step: itemsets
-- Reads the stored itemsets. Returns id, segment_no, items in the terms of the other data.
SELECT
    itemsets.itemset_id AS id,
    {{ segment_no("names") }} AS segment_no,
    {{ "CAST(itemsets.items AS VARCHAR[])" if "item" in as_text else "itemsets.items" }} AS items
FROM {{ itemsets }} AS itemsets
{% if segment_names %}
{{ join_segment(segment_names, "names", "itemsets", "segment" in as_text) }}
{% endif %}

-- step: item_counts
-- Reads the item counts. Returns them with items that compare with the stored ones.
SELECT code, segment_no, {{ key("item", "item" in as_text) }} AS item, count FROM {{ counts }} AS counts

-- step: lowest_support
-- Reads the segments. Returns min_count, baskets of the one where the first is the lowest share of the second.
SELECT min_count, baskets FROM {{ segments }} AS segments ORDER BY {{ ratio("min_count", "baskets") }} LIMIT 1

-- step: scaled_min_counts
-- Reads the segments of the other data and of the run. Returns each one's chosen count, scaled to its baskets here.
SELECT segments.segment_no, segments.baskets, (segments.baskets * mined.min_count + mined.baskets - 1) // mined.baskets AS min_count
FROM {{ segments }} AS segments
INNER JOIN {{ segment_names }} AS names ON segments.segment_no = names.segment_no
{{ join_segment(mined, "mined", "names", "segment" in as_text) }}

-- step: evaluation
-- The result table `evaluation`. Reads the rules and their itemsets' counts on the other data.
WITH recounted AS (
    SELECT {{ segment("stored") }}stored.items, counts.count, min_counts.baskets, min_counts.min_count
    FROM {{ counts }} AS counts
    INNER JOIN {{ itemsets }} AS stored ON counts.id = stored.itemset_id
    INNER JOIN {{ given }} AS given ON counts.id = given.id
    INNER JOIN {{ min_counts }} AS min_counts ON given.segment_no = min_counts.segment_no
),

counted AS (
    SELECT
        rules.rule_id,
        COALESCE(whole.baskets, 0) AS baskets,
        COALESCE(whole.count, 0) AS count,
        COALESCE(left_side.count, 0) AS antecedent_count,
        COALESCE(right_side.count, 0) AS consequent_count,
        whole.min_count,
        rules.count AS old_count,
        rules.antecedent_count AS old_antecedent_count,
        rules.support AS old_support,
        rules.confidence AS old_confidence,
        rules.lift AS old_lift
    FROM {{ rules }} AS rules
    {% for alias, items in [
        ["whole", "LIST_SORT(LIST_CONCAT(rules.antecedent, rules.consequent))"],
        ["left_side", "rules.antecedent"],
        ["right_side", "rules.consequent"],
    ] %}
    LEFT JOIN recounted AS {{ alias }}
        ON {{ items }} = {{ alias }}.items {{ same_segment("rules", alias) }}
    {% endfor %}
),

measured AS (
    SELECT
        *,
        {{ ratio("count", "baskets") }} AS support,
        {{ ratio("count", "antecedent_count") }} AS confidence,
        {{ lift("count", "antecedent_count", "consequent_count", "baskets") }} AS lift,
        {{ ratio("count + old_count", "antecedent_count + old_antecedent_count") }} AS pooled
    FROM counted
)

SELECT
    rule_id,
    baskets,
    count,
    antecedent_count,
    support,
    confidence,
    lift,
    support - old_support AS support_change,
    confidence - old_confidence AS confidence_change,
    lift - old_lift AS lift_change,
    CASE
        WHEN baskets = 0 THEN 'untested'
        WHEN count = 0 THEN 'gone'
        -- Two proportions, compared at the 5% level.
        WHEN ABS(confidence - old_confidence) <= 1.96 * SQRT(
            pooled * (1 - pooled) * ({{ ratio(1, "antecedent_count") }} + {{ ratio(1, "old_antecedent_count") }})
        ) THEN 'held'
        WHEN confidence > old_confidence THEN 'rose'
        ELSE 'fell'
    END AS status,
    COALESCE(
        count >= min_count
        AND {{ reaches("count", "antecedent_count", min_confidence) }}
        {% if min_lift %}
        AND {{ lifts("count", "antecedent_count", "consequent_count", "baskets", min_lift) }}
        {% endif %},
        FALSE
    ) AS meets_thresholds
FROM measured

-- step: statuses
-- Reads the evaluation. Returns each status with its rules, and those of them that meet the thresholds.
SELECT status, COUNT(*) AS rules, COUNT(*) FILTER (WHERE meets_thresholds) AS meet_thresholds
FROM {{ evaluation }} AS evaluation
GROUP BY status

-- step: changes
-- Reads the evaluation and the rules. Returns the {{ limit }} that changed most, by baskets won or lost.
SELECT
    rules.rule_id, {{ segment("rules") }}rules.rule, evaluation.status, evaluation.count,
    rules.confidence AS mined_confidence, evaluation.confidence
FROM {{ evaluation }} AS evaluation
INNER JOIN {{ rules }} AS rules ON evaluation.rule_id = rules.rule_id
INNER JOIN {{ stored_rules }} AS stored ON evaluation.rule_id = stored.rule_id
WHERE evaluation.status IN ('rose', 'fell', 'gone') AND NOT stored.is_redundant
ORDER BY ABS(COALESCE(evaluation.confidence_change, rules.confidence)) * rules.antecedent_count DESC, rules.rule_id
LIMIT {{ limit }}

-- step: trials
-- Reads some lines. Returns basket, item, is_hidden for the baskets of two or more items, with one item of
-- each to be guessed. The basket's number decides which, so that every run hides the same.
SELECT {{ segment() }}number AS basket, item, place - 1 = number % items AS is_hidden
FROM (
    SELECT
        *,
        DENSE_RANK() OVER (ORDER BY {{ segment() }}basket) AS number,
        ROW_NUMBER() OVER (PARTITION BY {{ segment() }}basket ORDER BY item) AS place,
        COUNT(*) OVER (PARTITION BY {{ segment() }}basket) AS items
    FROM (SELECT DISTINCT {{ segment() }}basket, item FROM {{ lines }} AS lines WHERE item IS NOT NULL) AS lines
) AS numbered
WHERE items >= 2

-- step: carts
-- Reads the trials. Returns the lines that the recommender may see.
SELECT {{ segment() }}basket, item FROM {{ trials }} AS trials WHERE NOT is_hidden

-- step: hits
-- Reads the trials, the offers and the mined items. Returns how often {{ offers }} offers held the hidden item, and how
-- often as many best sellers did. A trial is served if the rules had an offer for it.
{% set same = key("trials.item", "item" in as_text) ~ " = " ~ key("other.item", "item" in as_text) %}
WITH ranked AS (
    SELECT
        trials.basket,
        trials.is_hidden,
        other.place
    FROM {{ trials }} AS trials
    LEFT JOIN (
        SELECT *, ROW_NUMBER() OVER ({{ per_segment("items") }} ORDER BY count DESC, item) AS place
        FROM {{ items }} AS items
    ) AS other
        ON {{ same }}
    {{ same_segment("trials", "other", "segment" in as_text) }}
),

-- A best seller moves up one place for each better one that is in the cart already.
best_sellers AS (
    SELECT basket, COALESCE(place - in_cart + 1 <= {{ offers }}, FALSE) AS is_hit
    FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY basket ORDER BY place NULLS LAST) AS in_cart FROM ranked
    ) AS placed
    WHERE is_hidden
),

offered AS (
    SELECT trials.basket, BOOL_OR({{ same }}) AS is_hit
    FROM {{ trials }} AS trials
    INNER JOIN {{ ranking }} AS other ON trials.basket = other.basket
    WHERE trials.is_hidden
    GROUP BY trials.basket
)

SELECT
    COUNT(*) AS trials,
    COUNT(offered.basket) AS served,
    COUNT(*) FILTER (WHERE offered.is_hit) AS hits,
    COUNT(*) FILTER (WHERE best_sellers.is_hit) AS best_seller_hits,
    COUNT(offered.basket) FILTER (WHERE best_sellers.is_hit) AS served_best_seller_hits
FROM best_sellers
LEFT JOIN offered ON best_sellers.basket = offered.basket
