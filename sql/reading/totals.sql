-- Reads a file's rows. Returns name, rows: the values of one column that mark totals rows or a repeated header.
{% set name = "source." ~ column | quote %}
SELECT {{ name }} AS name, COUNT(*) AS rows
FROM {{ source }} AS source
{% if item %}
-- Most ids end in a digit, and are spared the pattern.
WHERE CASE WHEN {{ item | quote }} IS NULL OR {{ name }} >= 'A' AND {{ name }}[-1] > '9'
    THEN REGEXP_MATCHES({{ name }}, {{ phrase | literal }}) OR {{ name }} = {{ column | literal }}
END
GROUP BY {{ name }}
HAVING COUNT({{ item | quote }}) = 0 OR (COUNT(*) = 1 AND REGEXP_MATCHES({{ name }}, {{ word | literal }}))
    OR BOOL_AND({{ name }} = {{ column | literal }} AND {{ item | quote }} = {{ item | literal }})
{% elif number %}
WHERE REGEXP_MATCHES({{ name }}, {{ word | literal }})
GROUP BY {{ name }}
HAVING MIN({{ number | quote }}) = (SELECT MAX({{ number | quote }}) FROM {{ source }} AS every)
{% else %}
WHERE REGEXP_MATCHES({{ name }}, {{ word | literal }}) OR {{ name }} = {{ column | literal }}
GROUP BY {{ name }}
{% endif %}
