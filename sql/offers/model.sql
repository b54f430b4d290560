{# What a run stores for its offers: each article's best partners, the best sellers, and what each customer buys. #}
{% from "findings/macros" import is_charge %}
{% from "macros" import lifts, ratio, reaches %}
{% from "offers/macros" import basket_weight, pair_score, sort_key, usual_weight %}
{% from "segments" import join_segment_names, per_segment, same_segment_no, segment %}

-- step: sold
-- Reads the labelled items. Returns them with their weight, their segment's baskets, and whether they may be offered.
SELECT
    items.*,
    items.code AS id,
    segments.baskets,
    {% if baskets %}
    weights.weight,
    NOT {{ is_charge("items.label") }}{{ " AND grouped.other IS NULL" if related else "" }} AS may_be_offered
    {% else %}
    {{ usual_weight("items.count") }} AS weight,
    TRUE AS may_be_offered
    {% endif %}
FROM {{ items }} AS items
INNER JOIN {{ segments }} AS segments ON items.segment_no = segments.segment_no
{% if baskets %}
INNER JOIN (
    SELECT code, CAST(SUM(weight) AS BIGINT) AS weight
    FROM (SELECT {{ basket_weight("items") }} AS weight, UNNEST(items) AS code FROM {{ baskets }} AS baskets WHERE LEN(items) > 0) AS lines
    GROUP BY code
) AS weights ON items.code = weights.code
{% if related %}
LEFT JOIN (SELECT DISTINCT other FROM {{ related }} AS related) AS grouped ON items.item = grouped.other
{% endif %}
{% endif %}

-- step: partners
-- Reads the counted pairs. Returns code, rank, partner, count, score: the {{ limit }} best partners of each item, among
-- those that meet the user's thresholds.
{% set weight = "weight" if is_weighted else usual_weight("count") %}
SELECT segment_no, code, CAST(rank AS INTEGER) AS rank, partner, count, score, weight
FROM (
    -- Of equals, the commoner partner is the likelier purchase. Among rules, the rarer one has the higher lift.
    SELECT *, ROW_NUMBER() OVER (PARTITION BY code ORDER BY {{ sort_key("score", "-partner" if is_weighted else "partner") }} DESC) AS rank
    FROM (
        SELECT pairs.*, item.segment_no, {{ pair_score("pairs.weight", "pairs.count", "item.weight") }} AS score
        FROM (
            SELECT prefix AS code, sibling AS partner, count, {{ weight }} AS weight FROM {{ pairs }} AS one_way
            UNION ALL
            SELECT sibling, prefix, count, {{ weight }} FROM {{ pairs }} AS other_way
        ) AS pairs
        INNER JOIN {{ sold }} AS item ON pairs.code = item.code
        INNER JOIN {{ sold }} AS partner ON pairs.partner = partner.code
        {% for side, wanted in sides %}
        SEMI JOIN {{ wanted }} AS {{ side }} ON pairs.{{ "code" if side == "antecedent" else "partner" }} = {{ side }}.id
        {% endfor %}
        WHERE partner.may_be_offered AND pairs.code % {{ slices }} = {{ slice }}
            {% if is_weighted %}
            -- A partner with under a five-hundredth of an item's weight is no better than a best seller.
            AND 500 * pairs.weight >= item.weight
            {% endif %}
            AND {{ reaches("pairs.count", "item.count", confidence) }}
            {% if min_lift %}
            AND {{ lifts("pairs.count", "item.count", "partner.count", "item.baskets", min_lift) }}
            {% endif %}
    ) AS scored
) AS ranked
WHERE rank <= {{ limit }}

-- step: reach
-- Reads the partners. Returns code, reach: how strongly all other items together point to each one.
SELECT partner AS code, SQRT(SUM(CAST(FLOOR(score * score * 1e12) AS BIGINT)) / 1e12) AS reach
FROM {{ partners }} AS partners
GROUP BY partner

-- step: covered
-- Reads the partners. Returns the number of items that have one.
SELECT COUNT(*) AS items FROM {{ partners }} AS partners WHERE rank = 1

-- step: articles
-- The result table `stored_articles`. With a fallback, it ranks the best sellers, and adds the unsold articles.
SELECT
    {{ segment("names") }}articles.code,
    articles.item,
    articles.label,
    articles.count,
    articles.share,
    COALESCE(own.partners, 0) AS partners,
    CAST({{ offers }} AS BIGINT) AS offers,
    COALESCE(reach.reach, 0) AS reach,
    {% set order = "ORDER BY may_be_offered DESC, articles.count DESC, articles.code" %}
    {% if has_fallback %}
    CASE WHEN may_be_offered THEN ROW_NUMBER() OVER (PARTITION BY articles.segment_no {{ order }}) END AS sales_rank,
    {% else %}
    CAST(NULL AS BIGINT) AS sales_rank,
    {% endif %}
    {% if shelves %}
    CASE WHEN shelf IS NOT NULL THEN MIN(articles.code) OVER (PARTITION BY articles.segment_no, shelf) END AS shelf,
    CASE WHEN may_be_offered THEN ROW_NUMBER() OVER (PARTITION BY articles.segment_no, shelf {{ order }}) END AS shelf_rank
    {% else %}
    CAST(NULL AS INTEGER) AS shelf,
    CAST(NULL AS BIGINT) AS shelf_rank
    {% endif %}
FROM (
    SELECT
        sold.segment_no, sold.code, sold.item, sold.label, sold.count, {{ ratio("sold.count", "sold.baskets") }} AS share,
        sold.may_be_offered{{ ", shelves.shelf" if shelves else "" }}
    FROM {{ sold }} AS sold
    {% if shelves %}
    LEFT JOIN {{ shelves }} AS shelves ON sold.item = shelves.item
    {% if not segment_names %}
    UNION ALL
    SELECT
        0, CAST({{ highest_code }} + ROW_NUMBER() OVER (ORDER BY shelves.item) AS INTEGER), shelves.item,
        COALESCE(shelves.label, CAST(shelves.item AS VARCHAR)), 0, 0, FALSE, shelves.shelf
    FROM {{ shelves }} AS shelves
    ANTI JOIN {{ sold }} AS sold ON shelves.item = sold.item
    WHERE shelves.is_listed
    {% endif %}
    {% endif %}
) AS articles
LEFT JOIN (SELECT code, COUNT(*) AS partners FROM {{ partners }} AS partners GROUP BY code) AS own ON articles.code = own.code
LEFT JOIN {{ reach }} AS reach ON articles.code = reach.code
{{ join_segment_names(segment_names, "articles") }}

-- step: plain_articles
-- Reads the result table `items`. Returns it as articles without partners or shelves, for format 1 and for baselines.
-- With `related`, the groups are left out.
SELECT
    {{ segment() }}CAST(ROW_NUMBER() OVER (ORDER BY count DESC, {{ segment() }}item) AS INTEGER) AS code,
    item, label, count, support AS share, CAST(0 AS DOUBLE) AS reach,
    ROW_NUMBER() OVER ({{ per_segment("items") }} ORDER BY count DESC, item) AS sales_rank,
    CAST(NULL AS INTEGER) AS shelf, CAST(NULL AS BIGINT) AS shelf_rank
FROM {{ items }} AS items
{% if related %}
WHERE item NOT IN (SELECT other FROM {{ related }} AS related)
{% endif %}

-- step: stored_partners
-- The result table `stored_partners`. A row policy may need the segment.
SELECT {{ segment("names") }}partners.code, partners.rank, partners.partner, partners.count, partners.score
FROM {{ partners }} AS partners
{{ join_segment_names(segment_names, "partners") }}

-- step: purchases
-- The result table `stored_purchases`: for each customer, the {{ limit }} items in the highest share of their baskets.
-- A large basket counts for less, and so does an old one: half after {{ half_life_days }} days before their newest.
WITH lines AS MATERIALIZED (
    SELECT sold.segment_no, lines.basket, sold.code{% if has_times %},
        MIN(EPOCH(lines.time)) AS seconds
    {% endif %}

    FROM {{ lines }} AS lines
    INNER JOIN {{ sold }} AS sold ON lines.item = sold.item {{ same_segment_no("lines", "sold") }}
    WHERE sold.may_be_offered
    GROUP BY sold.segment_no, lines.basket, sold.code
),

baskets AS MATERIALIZED (
    SELECT *, SUM(weight) OVER (PARTITION BY segment_no, customer_no) AS all_weights
    FROM (
        SELECT
            sizes.segment_no, sizes.basket, sizes.size, buyers.customer_no, buyers.customer,
            CAST(FLOOR(1e6 / SQRT(sizes.size){% if has_times %} * POWER(0.5, LEAST(20, COALESCE(
                (MAX(sizes.seconds) OVER (PARTITION BY buyers.customer_no) - sizes.seconds) / {{ 86400 * half_life_days }}, 0
            ))){% endif %} + 0.5) AS BIGINT) AS weight
        FROM (
            SELECT segment_no, basket, COUNT(*) AS size{{ ", MIN(seconds) AS seconds" if has_times else "" }}
            FROM lines
            GROUP BY segment_no, basket
        ) AS sizes
        INNER JOIN {{ buyers }} AS buyers ON sizes.basket = buyers.basket
        WHERE buyers.customer IS NOT NULL
    ) AS weighted
),

scored AS MATERIALIZED (
    SELECT
        baskets.segment_no, baskets.customer_no, lines.code, CAST(COUNT(*) AS DOUBLE) AS count,
        SUM(baskets.weight) / (MAX(baskets.all_weights) + 1e6) AS score
    FROM lines
    INNER JOIN baskets ON lines.basket = baskets.basket {{ same_segment_no("lines", "baskets") }}
    GROUP BY baskets.segment_no, baskets.customer_no, lines.code
),

-- Where customers repeat an item hardly more than strangers would, their past says little. From twice as often it counts in full.
habits AS (
    SELECT items.segment_no, LEAST(1, GREATEST(0.05, 2 - 2 * items.pairs * customers.same_customer / (items.repeats + 1))) AS strength
    FROM (
        SELECT segment_no, SUM(count * (count - 1)) AS pairs, SUM(repeats) AS repeats
        FROM (SELECT segment_no, SUM(count) AS count, SUM(count * (count - 1)) AS repeats FROM scored GROUP BY segment_no, code) AS by_item
        GROUP BY segment_no
    ) AS items
    INNER JOIN (
        SELECT segment_no, SUM(size * size - own_pairs) / (SUM(size) * SUM(size)) AS same_customer
        FROM (
            SELECT segment_no, CAST(SUM(size) AS DOUBLE) AS size, SUM(size * size) AS own_pairs FROM baskets GROUP BY segment_no, customer_no
        ) AS by_customer
        GROUP BY segment_no
    ) AS customers ON items.segment_no = customers.segment_no
)

SELECT {{ segment("names") }}named.customer, ranked.code, ranked.score * habits.strength AS score
FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY segment_no, customer_no ORDER BY {{ sort_key("score", "-code") }} DESC) AS place
    FROM scored
) AS ranked
INNER JOIN habits ON ranked.segment_no = habits.segment_no
INNER JOIN (SELECT DISTINCT customer_no, customer FROM baskets) AS named ON ranked.customer_no = named.customer_no
{{ join_segment_names(segment_names, "ranked") }}
WHERE ranked.place <= {{ limit }}
