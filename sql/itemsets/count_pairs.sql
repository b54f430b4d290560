{% from "tuning" import spread %}
-- COUNT, level 2. Reads the reduced baskets. Returns prefix, sibling, count: the rarer item, the
-- commoner item, and the baskets that hold both. Any two frequent items are a candidate, so there is
-- no join to make: the pairs are counted straight from the baskets{% if slices > 1 %}, here slice {{ slice }} of {{ slices }}{% endif %}.
SELECT CAST(rarer_key AS INTEGER) AS prefix, CAST(commoner_key AS INTEGER) AS sibling, count
FROM (
    {% if array_sized %}
    -- The remainders change nothing. They show the planner that the keys are small enough for an array.
    {% endif %}
    SELECT
        rarer_key,
        commoner{% if array_sized %} % CAST({{ highest }} AS USMALLINT){% endif %} AS commoner_key,
        COUNT(*) AS count
    FROM (
        SELECT rarer, rarer_key, UNNEST(items) AS commoner
        FROM (
            SELECT rarer, {% if array_sized %}rarer % CAST({{ highest + 1 }} AS USMALLINT){% else %}rarer{% endif %} AS rarer_key, items
            FROM (
                SELECT UNNEST(items) AS rarer, items
                FROM (
                    SELECT {{ "CAST(items AS USMALLINT[]) AS items" if array_sized else "items" }}
                    FROM {{ spread(baskets) if slices == 1 else baskets }} AS baskets
                    WHERE LEN(items) >= 2{{ " AND LEN(items) <= " ~ longest if longest else "" }}
                ) AS baskets
            ) AS lines
            {% if slices > 1 %}
            WHERE rarer % {{ slices }} = {{ slice }}
            {% endif %}
        ) AS sliced
    ) AS pairs
    WHERE commoner < rarer
    GROUP BY 1, 2
    HAVING COUNT(*) >= {{ min_count }}
) AS counted
