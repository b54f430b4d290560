{% from "macros" import lift, lifts, ratio, reaches %}
-- The result table `evaluation`. Reads the rules and their itemsets' counts on the other data.
WITH recounted AS (
    SELECT {{ "stored.segment, " if segmented else "" }}stored.items, counts.count, minimums.baskets, minimums.min_count
    FROM {{ counts }} AS counts
    INNER JOIN {{ itemsets }} AS stored ON counts.id = stored.itemset_id
    INNER JOIN {{ given }} AS given ON counts.id = given.id
    INNER JOIN {{ minimums }} AS minimums ON given.segment_no = minimums.segment_no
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
        ON {{ items }} = {{ alias }}.items{% if segmented %} AND rules.segment IS NOT DISTINCT FROM {{ alias }}.segment{% endif %}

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
