{# sqlminer evaluate #}
{% from "macros" import key, lift, lifts, ratio, reaches %}
{% from "segments" import join_segment, join_segment_names, per_segment, same_segment, segment, segment_no %}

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

-- step: cut
-- Reads the lines. Returns the time after which the latest {{ percent }}% of the baskets begin, if some have a time.
SELECT MAX(time) AS time
FROM (
    SELECT time, ROW_NUMBER() OVER (ORDER BY time) AS place, COUNT(*) OVER () AS baskets
    FROM (SELECT MIN(time) AS time FROM {{ lines }} AS lines WHERE time IS NOT NULL GROUP BY basket) AS baskets
) AS placed
WHERE 100 * place <= {{ 100 - percent }} * baskets

-- step: later_baskets
-- Reads the lines and the cut. Returns the baskets that begin after it.
SELECT lines.basket
FROM {{ lines }} AS lines
CROSS JOIN {{ cut }} AS cut
GROUP BY lines.basket
HAVING MIN(lines.time) > MIN(cut.time)

-- step: one_side
-- Reads the lines and some baskets. Returns the lines of those baskets, or of all others.
SELECT lines.* FROM {{ lines }} AS lines
{{ "SEMI" if is_inside else "ANTI" }} JOIN {{ baskets }} AS baskets ON lines.basket = baskets.basket

-- step: basket_count
-- Reads the lines. Returns the number of baskets.
SELECT COUNT(*) AS baskets FROM (SELECT DISTINCT {{ segment() }}basket FROM {{ lines }} AS lines) AS baskets

-- step: seen_baskets
-- Reads the mined lines and others. Returns the mined baskets that the others have too. Ids may start anew in
-- another source, so the items must agree as well.
SELECT mined.basket
FROM {{ mined }} AS mined
INNER JOIN (
    SELECT basket, item, COUNT(*) OVER (PARTITION BY basket) AS items
    FROM (SELECT DISTINCT CAST(basket AS VARCHAR) AS basket, CAST(item AS VARCHAR) AS item FROM {{ lines }} AS lines WHERE item IS NOT NULL) AS lines
) AS other ON CAST(mined.basket AS VARCHAR) = other.basket AND CAST(mined.item AS VARCHAR) = other.item
GROUP BY mined.basket
HAVING COUNT(DISTINCT other.item) = MAX(other.items) AND MAX(other.items) > 1

-- step: cosine
-- Reads the counted pairs. Returns item, partner, count, score: each item's {{ limit }} nearest by cosine.
SELECT {{ segment("names") }}placed.item, placed.partner, placed.count, placed.score
FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY score DESC, partner_id) AS place
    FROM (
        SELECT
            one.id, other.id AS partner_id, one.segment_no, one.item, other.item AS partner, pairs.count,
            pairs.count / SQRT(CAST(one.count AS DOUBLE) * other.count) AS score
        FROM (
            SELECT prefix, sibling, count FROM {{ pairs }} AS one_way
            UNION ALL
            SELECT sibling, prefix, count FROM {{ pairs }} AS other_way
        ) AS pairs
        INNER JOIN {{ items }} AS one ON pairs.prefix = one.id
        INNER JOIN {{ items }} AS other ON pairs.sibling = other.id
    ) AS scored
) AS placed
{{ join_segment_names(segment_names, "placed") }}
WHERE placed.place <= {{ limit }}

-- step: partners
-- Reads a baseline's pairs, if it has any. Returns them as `stored_partners` would.
{% if pairs %}
SELECT item.code, partner.code AS partner, pairs.count, pairs.score
FROM {{ pairs }} AS pairs
INNER JOIN {{ articles }} AS item ON pairs.item = item.item {{ same_segment("pairs", "item") }}
INNER JOIN {{ articles }} AS partner ON pairs.partner = partner.item {{ same_segment("pairs", "partner") }}
{% else %}
SELECT code, code AS partner, count, share AS score FROM {{ articles }} AS articles WHERE FALSE
{% endif %}

-- step: trials
-- Reads some lines. Returns basket, item, customer, place for the baskets of two or more articles. The item at place
-- 0 is to be guessed. A checksum deals the places, so that every run on every engine hides the same.
SELECT {{ segment() }}number AS basket, item, customer, place
FROM (
    SELECT
        *,
        DENSE_RANK() OVER (ORDER BY {{ segment() }}basket) AS number,
        ROW_NUMBER() OVER (
            PARTITION BY {{ segment() }}basket ORDER BY MD5(CAST(basket AS VARCHAR) || ' ' || CAST(item AS VARCHAR))
        ) - 1 AS place,
        COUNT(*) OVER (PARTITION BY {{ segment() }}basket) AS items
    FROM (
        SELECT {{ segment("lines") }}lines.basket, lines.item, {{ "MIN(CAST(lines.customer AS VARCHAR))" if has_customers else "''" }} AS customer
        FROM {{ lines }} AS lines
        {% if related %}
        -- An article's group would give it away.
        ANTI JOIN {{ related }} AS related ON lines.item = related.other
        {% endif %}
        WHERE lines.item IS NOT NULL
        GROUP BY {{ segment("lines") }}lines.basket, lines.item
    ) AS lines
) AS numbered
WHERE items >= 2

-- step: carts
-- Reads the trials. Returns the lines that the recommender may see: the whole cart, or one article of it.
SELECT {{ segment() }}basket, item, customer FROM {{ trials }} AS trials WHERE place {{ "> 0" if shown == "cart" else "= 1" }}

-- step: hits
-- Reads the trials and their offers. Returns how often those held the hidden item, and how many articles were offered.
-- A slow seller is not among the best-selling fifth of the mined articles.
{% macro is_hidden_item(other) -%}
{{ key("trials.item", "item" in as_text) }} = {{ key(other ~ ".item", "item" in as_text) }}
{%- endmacro %}
SELECT
    COUNT(*) AS trials,
    COUNT(offers.basket) AS hits,
    COUNT(*) - COUNT(fast.item) AS slow_trials,
    COUNT(CASE WHEN fast.item IS NULL THEN offers.basket END) AS slow_hits,
    (SELECT COUNT(*) FROM {{ offers }} AS offers WHERE rank = 1) AS served,
    (SELECT COUNT(DISTINCT item) FROM {{ offers }} AS offers) AS offered,
    (SELECT COUNT(DISTINCT item) FROM {{ articles }} AS articles) AS articles
FROM {{ trials }} AS trials
LEFT JOIN {{ offers }} AS offers ON trials.basket = offers.basket AND {{ is_hidden_item("offers") }}
LEFT JOIN (
    SELECT *
    FROM (SELECT *, COUNT(*) OVER ({{ per_segment("articles") }}) AS all_articles FROM {{ articles }} AS articles) AS counted
    WHERE 5 * sales_rank <= all_articles
) AS fast ON {{ is_hidden_item("fast") }} {{ same_segment("trials", "fast", "segment" in as_text) }}
WHERE trials.place = 0
