{# Fisher's exact test, one-sided: the chance of this many shared baskets or more, were the sides independent. #}
{% macro fisher_tests(tests) %}
    SELECT
        count, antecedent_count, consequent_count, baskets,
        CASE WHEN is_upper THEN tail ELSE 1 - tail END AS fisher_p
    FROM (
        SELECT
            *,
            -- Each table's chance is a simple multiple of the one before, so the tail is summed by
            -- Horner's rule, from its far end.
            CASE WHEN LEAST(a, b, c, d) < 0 THEN 0 ELSE EXP(
                LGAMMA(a + b + 1) + LGAMMA(c + d + 1) + LGAMMA(a + c + 1) + LGAMMA(b + d + 1)
                - LGAMMA(a + b + c + d + 1) - LGAMMA(a + 1) - LGAMMA(b + 1) - LGAMMA(c + 1) - LGAMMA(d + 1)
            ) * LIST_REDUCE(
                CAST(RANGE(steps - 1, -1, -1) AS DOUBLE[]),
                LAMBDA total, i: 1 + total * (b - i) * (c - i) / ((a + i + 1) * (d + i + 1)),
                CAST(1 AS DOUBLE)
            ) END AS tail
        FROM (
            SELECT
                *,
                -- The log of a term falls by `slope` a step and ever faster: stop where it is down by 30.
                CAST(CASE WHEN LEAST(b, c) <= 0 OR LEAST(a, d) < 0 THEN 0 ELSE LEAST(
                    b, c, 3 + CEIL(60 / (slope + SQRT(slope * slope + 60 * bend)))
                ) END AS BIGINT) AS steps
            FROM (
                SELECT
                    *,
                    LN(GREATEST((a + 1) * (d + 1) / GREATEST(b * c, 1), 1)) AS slope,
                    1 / (GREATEST(b, 0) + 1) + 1 / (GREATEST(c, 0) + 1) + 0.5 / (a + 30) + 0.5 / (d + 30) AS bend
                FROM (
                    -- Below the expected count, the other tail is the short one: the table is mirrored.
                    SELECT
                        count, antecedent_count, consequent_count, baskets, is_upper,
                        CASE WHEN is_upper THEN both_sides ELSE only_left + 1 END AS a,
                        CASE WHEN is_upper THEN only_left ELSE both_sides - 1 END AS b,
                        CASE WHEN is_upper THEN only_right ELSE neither - 1 END AS c,
                        CASE WHEN is_upper THEN neither ELSE only_right + 1 END AS d
                    FROM (
                        SELECT
                            *,
                            CAST(count AS DOUBLE) AS both_sides,
                            CAST(antecedent_count - count AS DOUBLE) AS only_left,
                            CAST(consequent_count - count AS DOUBLE) AS only_right,
                            CAST(baskets - antecedent_count - consequent_count + count AS DOUBLE) AS neither,
                            CAST(count AS DOUBLE) * baskets > CAST(antecedent_count AS DOUBLE) * consequent_count
                                AS is_upper
                        FROM {{ tests }}
                    ) AS observed
                ) AS oriented
            ) AS shaped
        ) AS bounded
    ) AS summed
{% endmacro %}
