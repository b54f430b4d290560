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
