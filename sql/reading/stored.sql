{% from "reading/macros" import clean %}
-- Reads a source. Returns the columns asked for, with a file's text cleaned, and perhaps each row's number.
SELECT
    {% if number %}
    ROW_NUMBER() OVER () AS {{ number | quote }},
    {% endif %}
    {% for name in columns %}
    {% if name in cleaned %}{{ clean("source." ~ name | quote) }} AS {% endif %}{{ name | quote }}{{ "" if loop.last else "," }}
    {% endfor %}
FROM {{ source }} AS source
