{% from "reading/macros" import clean %}
-- Reads rows of attributes. Returns each column twice: to be read as numbers, without the usual words for a
-- missing one, and as the list `sqlminer_texts`.
SELECT
    {{ number | quote }},
    {% for name in cells %}
    {% if name in untyped %}
    CASE WHEN LOWER(TRIM({{ name | quote }})) NOT IN ('?', '-', 'na', 'n/a', '#n/a', 'nan', 'null') THEN {{ clean(name | quote) }} END AS
    {%- endif %} {{ name | quote }},
    {% endfor %}
    [
        {% for name in cells %}
        {{ clean("rows." ~ name | quote) if name in cleaned else "CAST(rows." ~ name | quote ~ " AS VARCHAR)" }}{{ "" if loop.last else "," }}
        {% endfor %}
    ] AS sqlminer_texts
FROM {{ rows }} AS rows
