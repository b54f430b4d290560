-- Reads delimited files of one shape. Returns their rows as text, without the blank ones unless asked.
-- Nothing is left to the sniffer, which drops rows and leading zeros without a word.
SELECT {% for name in names %}c{{ loop.index }} AS {{ name | quote }}{{ "" if loop.last else ", " }}{% endfor %}

FROM READ_CSV(
    [{{ paths | map("literal") | join(", ") }}],
    columns = {{ "{" }}{% for _ in names %}'c{{ loop.index }}': 'VARCHAR'{{ "" if loop.last else ", " }}{% endfor %}},
    auto_detect = FALSE, header = FALSE, skip = {{ skip }}, delim = {{ separator | literal }},
    quote = '"', escape = '"', comment = '', strict_mode = TRUE, hive_partitioning = FALSE,
    compression = {{ compression | literal }}{{ ", null_padding = TRUE, parallel = FALSE" if is_ragged else "" }}
)
{% if not blanks %}
WHERE c1 >= '!' OR TRIM(CONCAT({% for _ in names %}c{{ loop.index }}{{ "" if loop.last else ", " }}{% endfor %})) <> ''
{% endif %}
