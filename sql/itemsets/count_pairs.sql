-- COUNT, level 2. Reads the reduced baskets. Returns prefix, sibling, count: the rarer item, the
-- commoner item, and the baskets that hold both. Any two frequent items are a candidate, so there is
-- no join to make: the pairs are counted straight from the baskets, for the codes {{ low }} to {{ high }}.
SELECT CAST(rarer_key + {{ low }} AS INTEGER) AS prefix, CAST(commoner_key AS INTEGER) AS sibling, count
FROM (
    {% if array_sized %}
    -- The remainders change nothing. They show the planner that the keys are small enough for an array.
    {% endif %}
    SELECT
        rarer_key,
        commoner{% if array_sized %} % {{ high }}{% endif %} AS commoner_key,
        COUNT(*) AS count
    FROM (
        SELECT rarer, rarer_key, UNNEST(items) AS commoner
        FROM (
            SELECT rarer, (rarer - {{ low }}){% if array_sized %} % {{ high - low + 1 }}{% endif %} AS rarer_key, items
            FROM (
                SELECT UNNEST(items) AS rarer, items
                FROM {{ baskets }} AS baskets
                WHERE LEN(items) >= 2{% if longest %} AND LEN(items) <= {{ longest }}{% endif %}

            ) AS lines
            WHERE rarer BETWEEN {{ low }} AND {{ high }}
        ) AS in_range
    ) AS pairs
    WHERE commoner < rarer
    GROUP BY 1, 2
    HAVING COUNT(*) >= {{ min_count }}
) AS counted
