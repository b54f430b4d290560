{% from "reading/macros" import clean %}
-- Reads one-hot rows. Returns number, place, mark for each cell that does not say no. A plain yes has no mark.
WITH cells AS (
    SELECT
        {{ number | quote }} AS number,
        UNNEST(RANGE(1, {{ cells | length + 1 }})) AS place,
        UNNEST([{% for name in cells %}CAST({{ name | quote }} AS VARCHAR){{ "" if loop.last else ", " }}{% endfor %}]) AS cell
    FROM {{ rows }} AS rows
    {% if basket %}
    WHERE {{ basket[0] | quote }} IS NOT NULL
    {% endif %}
),

said AS (
    SELECT number, place, cell, LOWER({{ clean("cell") }}) AS word, TRY_CAST(REPLACE(word, ',', '.') AS DOUBLE) AS amount
    FROM cells
    WHERE cell <> '0' AND cell <> 'false'
)

SELECT
    number,
    place,
    CASE WHEN word NOT IN ({{ present | map("literal") | join(", ") }}) AND amount IS DISTINCT FROM 1 THEN cell END AS mark,
    COALESCE(amount > 0, FALSE) AS is_count
FROM said
WHERE word NOT IN ({{ absent | map("literal") | join(", ") }}, 'nan') AND amount IS DISTINCT FROM 0
