{# Opening a source, and reading it once. #}
{% from "reading/macros" import clean, is_error, without_point_zero %}

-- step: csv
-- Reads delimited files, in one call for those that are written alike. Returns their rows as text.
-- Nothing is left to the sniffer, which drops rows and leading zeros without a word.
SELECT {{ columns | map("quote") | join(", ") }}
FROM (
    {% for (names, separator, skip, compression), paths in groups %}
    SELECT {% for name in names %}c{{ loop.index }} AS {{ name | quote }}{{ "" if loop.last else ", " }}{% endfor %}

    FROM READ_CSV(
        [{{ paths | map("literal") | join(", ") }}],
        columns = {{ "{" }}{% for _ in names %}'c{{ loop.index }}': 'VARCHAR'{{ "" if loop.last else ", " }}{% endfor %}},
        auto_detect = FALSE, header = FALSE, skip = {{ skip }}, delim = {{ separator | literal }},
        quote = '"', escape = '"', comment = '', strict_mode = TRUE, hive_partitioning = FALSE,
        compression = {{ compression | literal }}
    )
    {% if not loop.last %}
    UNION ALL BY NAME
    {% endif %}
    {% endfor %}
) AS files

-- step: packed
-- Reads a copy in which each row is a single cell. Returns it, and the list of its cells.
SELECT text, STRING_SPLIT(text, CHR(31)) AS cells
FROM READ_CSV(
    {{ path | literal }}, columns = {'text': 'VARCHAR'}, auto_detect = FALSE, header = FALSE, delim = ',', quote = '"', escape = '"',
    comment = '', new_line = '\n', allow_quoted_nulls = FALSE, hive_partitioning = FALSE, max_line_size = {{ 4 * longest + 3 }}, parallel = FALSE
)

-- step: lists
-- Reads a notebook's lists. Returns them as the column items, or as basket and item.
{% set type = "BIGINT" if is_numbered else "VARCHAR" %}
SELECT {{ "items[1] AS basket, CAST(items[2] AS " ~ type ~ ") AS item" if are_lines else "CAST(items AS " ~ type ~ "[]) AS items" }}
FROM READ_JSON({{ path | literal }}, columns = {'items': 'VARCHAR[]'}, format = 'newline_delimited', records = TRUE, hive_partitioning = FALSE)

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

-- step: fitting_types
-- Reads columns that have arrived as text. Returns for each whether all of its values fit its type, losing no zeros.
SELECT [
    {% for _, type in columns %}
    {% set cell = "CAST(c" ~ loop.index0 ~ " AS VARCHAR)" %}
    {% set typed = "TRY_CAST(" ~ cell ~ " AS " ~ type ~ ")" %}
    {% if type == "VARCHAR" %}
    TRUE
    {% elif "INT" in type %}
    COUNT({{ cell }}) = COUNT(CASE WHEN CAST({{ typed }} AS VARCHAR) = {{ cell }} THEN 1 END)
    {% else %}
    COUNT({{ cell }}) = COUNT({{ typed }})
    {% endif %}
    {{ "" if loop.last else "," }}
    {% endfor %}
] AS fits, COUNT(*) AS lines
FROM {{ source }} AS source

-- step: typed
-- Reads those columns. Returns them with their names and types.
SELECT {% for name, type in columns %}CAST(c{{ loop.index0 }} AS {{ type }}) AS {{ name | quote }}{{ "" if loop.last else ", " }}{% endfor %}

FROM {{ source }} AS source

-- step: first_rows
-- Reads a source. Returns its first rows as text, from which a layout is recognised.
SELECT {% for name in columns %}CAST({{ name | quote }} AS VARCHAR){{ "" if loop.last else ", " }}{% endfor %}

FROM {{ source }} AS source
LIMIT {{ rows }}

-- step: stored
-- Reads a source. Returns the columns asked for, with a file's text cleaned. Rows that are baskets also get their
-- number, and the cells with items as one list.
SELECT
    {% if rows %}
    ROW_NUMBER() OVER () AS {{ rows.number | quote }},
    sqlminer_cells,
    {% endif %}
    {% for name, _, is_text, is_key, is_float in columns %}
    {% set cell = "cell_" ~ loop.index %}
    {% set text = without_point_zero(cell) if is_float else cell %}
    {{ "CASE WHEN NOT " ~ is_error(cell) ~ " THEN " ~ text ~ " END" if is_text and is_key else cell }} AS {{ name | quote }}{{ "" if loop.last else "," }}
    {% endfor %}
FROM (
    SELECT
        {% if rows and is_packed %}
        {{ "LIST_FILTER(cells, LAMBDA cell, place: GET_BIT(CAST('" ~ cell_mask ~ "' AS BIT), CAST(place - 1 AS INTEGER)) = 1)" if "0" in cell_mask else "cells" }} AS sqlminer_cells,
        {% elif rows %}
        {% set has_lists = rows.cells | map("last") | select("eq", "list") | list | length > 0 %}
        {{ "LIST_CONCAT(" if has_lists else "[" }}
            {% for name, kind in rows.cells %}
            {% set cell = "[source." ~ name | quote ~ "]" if has_lists and kind != "list" else "source." ~ name | quote %}
            {{ "CAST(" ~ cell ~ " AS VARCHAR" ~ ("[])" if has_lists else ")") if rows.as_text else cell }}{{ "" if loop.last else "," }}
            {% endfor %}
        {{ ")" if has_lists else "]" }} AS sqlminer_cells,
        {% endif %}
        {% for name, place, is_text, _, _ in columns %}
        {% set cell = "NULLIF(cells[" ~ place ~ "], '')" if is_packed else "source." ~ name | quote %}
        {{ clean(cell) if is_text else cell }} AS cell_{{ loop.index }}{{ "" if loop.last else "," }}
        {% endfor %}
    FROM {{ source }} AS source
    {% if any_filled %}
    -- Leaves out blank rows. The first test settles nearly all of them.
    {% if is_packed %}
    WHERE text >= '!' OR TRIM(text, ' ' || CHR(31)) <> ''
    {% else %}
    WHERE source.{{ any_filled[0] | quote }} >= '!' OR TRIM(CONCAT(source.{{ any_filled | map("quote") | join(", source.") }})) <> ''
    {% endif %}
    {% endif %}
) AS cleaned
