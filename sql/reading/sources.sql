{# Opening a source, and reading it once. #}
{% from "reading/macros" import clean %}

-- step: csv
-- Reads delimited files, in one call for those that are written alike. Returns their rows as text.
-- Nothing is left to the sniffer, which drops rows and leading zeros without a word.
SELECT {{ columns | map("quote") | join(", ") }}
FROM (
    {% for (names, separator, skip, compression, is_ragged), paths in groups %}
    SELECT {% for name in names %}c{{ loop.index }} AS {{ name | quote }}{{ "" if loop.last else ", " }}{% endfor %}

    FROM READ_CSV(
        [{{ paths | map("literal") | join(", ") }}],
        columns = {{ "{" }}{% for _ in names %}'c{{ loop.index }}': 'VARCHAR'{{ "" if loop.last else ", " }}{% endfor %}},
        auto_detect = FALSE, header = FALSE, skip = {{ skip }}, delim = {{ separator | literal }},
        quote = '"', escape = '"', comment = '', strict_mode = TRUE, hive_partitioning = FALSE,
        compression = {{ compression | literal }}{{ ", null_padding = TRUE, parallel = FALSE" if is_ragged else "" }}
    )
    {% if not loop.last %}
    UNION ALL BY NAME
    {% endif %}
    {% endfor %}
) AS files

-- step: json
-- Reads JSON records, with the given column types or with those that all of the records suggest.
SELECT * FROM READ_JSON(
    [{{ paths | map("literal") | join(", ") }}],
    records = TRUE, hive_partitioning = FALSE, compression = {{ compression | literal }},
    {% if columns %}
    columns = {{ "{" }}{% for name, type in columns %}{{ name | literal }}: {{ type | literal }}{{ "" if loop.last else ", " }}{% endfor %}}
    {% else %}
    sample_size = -1, maximum_sample_files = -1, map_inference_threshold = -1, field_appearance_threshold = 0
    {% endif %}
)

-- step: parquet
-- Reads Parquet files. Folders such as `month=3` become columns when there are several files.
SELECT * FROM READ_PARQUET(
    [{{ paths | map("literal") | join(", ") }}]{{ ", hive_partitioning = FALSE" if paths | length == 1 else "" }}
)

-- step: first_rows
-- Reads a source. Returns its first rows as text, from which a layout is recognised.
SELECT {% for name in columns %}CAST({{ name | quote }} AS VARCHAR){{ "" if loop.last else ", " }}{% endfor %}

FROM {{ source }} AS source
LIMIT {{ rows }}

-- step: stored
-- Reads a source. Returns the columns asked for, with a file's text cleaned, and perhaps each row's number.
SELECT
    {% if number %}
    ROW_NUMBER() OVER () AS {{ number | quote }},
    {% endif %}
    {% for name in columns %}
    {% if name in cleaned %}{{ clean("source." ~ name | quote) }} AS {% endif %}{{ name | quote }}{{ "" if loop.last else "," }}
    {% endfor %}
FROM {{ source }} AS source
{% if any_filled %}
-- Leaves out blank rows. The first test settles nearly all of them.
WHERE source.{{ any_filled[0] | quote }} >= '!'
    OR TRIM(CONCAT(source.{{ any_filled | map("quote") | join(", source.") }})) <> ''
{% endif %}
