{# LEVEL 2, counted from each basket's list of items and not by a self-join of the lines. #}
{% from "macros" import code_set, holds %}
{% from "offers/macros" import basket_weight %}
{% from "tuning" import in_parallel %}
{% from "apriori/tuned/order" import by_prefix %}

-- step: reduce
-- Transaction reduction. Reads the baskets and the frequent items. Returns items: the baskets with
-- only their frequent items, less those too short to hold a pair.
SELECT LIST_FILTER(baskets.items, LAMBDA code: {{ holds("frequent.codes", "code") }}) AS items
FROM {{ baskets }} AS baskets
CROSS JOIN (SELECT {{ code_set(frequent, "id", highest_code) }} AS codes) AS frequent
WHERE LEN(baskets.items) >= 2

-- step: cost
-- Reads the reduced baskets and the frequent items. Returns what counting their pairs would take.
SELECT
    CAST(COALESCE(SUM(size * (size - 1)), 0) AS BIGINT) // 2 AS pairs,
    CAST(COALESCE(SUM(size * (size - 1)) FILTER (WHERE size > {{ long }}), 0) AS BIGINT) // 2 AS pairs_in_long_baskets,
    COUNT(*) FILTER (WHERE size > {{ long }}) AS long_baskets,
    (SELECT COALESCE(MAX(id), 0) FROM {{ frequent }} AS frequent) AS highest_code
FROM (SELECT CAST(LEN(items) AS BIGINT) AS size FROM {{ baskets }} AS baskets) AS sizes

-- step: longest
-- Reads the baskets. Of the {{ baskets_taken }} longest, returns the least size, and the pairs in all but that one.
SELECT MIN(size) AS size, CAST(SUM(size * (size - 1)) - MIN(size * (size - 1)) AS BIGINT) // 2 AS pairs
FROM (
    SELECT CAST(LEN(items) AS BIGINT) AS size FROM {{ baskets }} AS baskets ORDER BY size DESC LIMIT {{ baskets_taken }}
) AS longest

-- step: in_hash_table
-- Reads the reduced baskets. Returns prefix, sibling, count of the frequent pairs{% if slices > 1 %}, slice {{ slice }} of {{ slices }}{% endif %}.
{% set weight = "weight, " if least_weight else "" %}
{% if least_weight %}
-- Each has the `weight` of its baskets too, and enough of that makes up for too few baskets.
-- The weights are whole numbers. As floats they add up as exactly, and faster.
{% endif %}
SELECT prefix, sibling, {{ "CAST(SUM(weight) AS BIGINT) AS weight, " if least_weight else "" }}COUNT(*) AS count
FROM (
    SELECT prefix, {{ weight }}{{ "sieves.sieve, " if buckets else "" }}UNNEST(items) AS sibling
    FROM {% call by_prefix(weight) %}(
        SELECT UNNEST(items) AS prefix, {{ "CAST(" ~ basket_weight("items") ~ " AS DOUBLE) AS " ~ weight if least_weight else "" }}items
        FROM {{ in_parallel(baskets) if slices == 1 else baskets }} AS baskets
        WHERE LEN(items) >= 2{{ " AND LEN(items) <= " ~ longest if longest else "" }}
    ){% endcall %} AS lines
    {% if buckets %}
    -- A pair is no commoner than its bucket. Each prefix's sieve has a bit set for each of its frequent buckets.
    INNER JOIN (
        SELECT prefix AS owner, BITSTRING_AGG(sibling, 0, {{ modulus }}) AS sieve FROM {{ buckets }} AS buckets GROUP BY prefix
    ) AS sieves ON lines.prefix = sieves.owner
    {% endif %}
    {% if slices > 1 %}
    WHERE prefix % {{ slices }} = {{ slice }}
    {% endif %}
) AS pairs
WHERE sibling < prefix{{ " AND GET_BIT(sieve, sibling % " ~ modulus ~ ") = 1" if buckets else "" }}
GROUP BY prefix, sibling
HAVING COUNT(*) >= {{ min_count }}{{ " OR SUM(weight) >= " ~ least_weight if least_weight else "" }}

-- step: in_array
-- Reads the reduced baskets. Returns prefix, sibling, count of the frequent pairs. If there are more frequent items
-- than {{ modulus }}, siblings with the same remainder share a bucket, and it returns the frequent buckets.
-- The remainders show the planner that the keys are small, so that it counts into an array.
SELECT CAST(prefix_key AS INTEGER) AS prefix, CAST(sibling_key AS INTEGER) AS sibling, count
FROM (
    SELECT prefix_key, sibling % CAST({{ modulus }} AS USMALLINT) AS sibling_key, COUNT(*) AS count
    FROM (
        SELECT prefix, prefix_key, UNNEST(items) AS sibling
        FROM (
            SELECT prefix, prefix % CAST({{ highest_code + 1 }} AS USMALLINT) AS prefix_key, items
            FROM (
                SELECT UNNEST(items) AS prefix, items
                FROM (
                    SELECT CAST(items AS USMALLINT[]) AS items
                    FROM {{ in_parallel(baskets) }} AS baskets
                    WHERE LEN(items) >= 2{{ " AND LEN(items) <= " ~ longest if longest else "" }}
                ) AS baskets
            ) AS lines
        ) AS keyed
    ) AS pairs
    WHERE sibling < prefix
    GROUP BY 1, 2
    HAVING COUNT(*) >= {{ min_count }}
) AS counted

-- step: slices
-- Returns prefix, sibling, count: the counted pairs of one or more slices.
{% for slice in slices %}
SELECT * FROM {{ slice }} AS counted{{ " UNION ALL" if not loop.last else "" }}
{% endfor %}

-- step: add_long_baskets
-- Reads the pairs counted without the baskets over {{ longest }} items. Returns them with those added.
-- There are fewer long baskets than the minimum count, so they cannot make a pair frequent alone, and
-- only need to be searched for the pairs that came close.
WITH long_lines AS MATERIALIZED (
    SELECT basket_no, UNNEST(items) AS code
    FROM (
        SELECT ROW_NUMBER() OVER () AS basket_no, items
        FROM {{ baskets }} AS baskets
        WHERE LEN(items) > {{ longest }}
    ) AS long_baskets
)

{% set weight = "pairs.weight, " if least_weight else "" %}
SELECT pairs.prefix, pairs.sibling, {{ weight }}pairs.count + COUNT(with_sibling.code) AS count
FROM {{ pairs }} AS pairs
LEFT JOIN long_lines AS with_prefix ON pairs.prefix = with_prefix.code
LEFT JOIN long_lines AS with_sibling ON pairs.sibling = with_sibling.code AND with_prefix.basket_no = with_sibling.basket_no
GROUP BY pairs.prefix, pairs.sibling, {{ weight }}pairs.count
