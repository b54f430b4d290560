-- Reads some lines. Returns basket, item, is_hidden for the baskets of two or more items, with one item of
-- each to be guessed. Which one goes round with the basket's number, so that every run hides the same.
{% set key = "segment, basket" if segmented else "basket" %}
SELECT {{ "segment, " if segmented else "" }}number AS basket, item, place - 1 = number % items AS is_hidden
FROM (
    SELECT
        *,
        DENSE_RANK() OVER (ORDER BY {{ key }}) AS number,
        ROW_NUMBER() OVER (PARTITION BY {{ key }} ORDER BY item) AS place,
        COUNT(*) OVER (PARTITION BY {{ key }}) AS items
    FROM (SELECT DISTINCT {{ key }}, item FROM {{ lines }} AS lines WHERE item IS NOT NULL) AS lines
) AS numbered
WHERE items >= 2
