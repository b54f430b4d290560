{# Pieces of SQL that the steps in this folder share. A column is a pair of name and kind. #}

{# One column as it is, or several as the text `a|b`, in which `|` and `^` are escaped by `^`. Empty is NULL. #}
{% macro key(columns, needs_every_part) -%}
{% if columns | length == 1 %}{{ _part(*columns[0]) }}
{%- else %}CASE WHEN {% for column in columns %}{{ _part(*column) }} IS NOT NULL{{ "" if loop.last else " AND " if needs_every_part else " OR " }}{% endfor %} THEN {% for name, kind in columns %}COALESCE({{ _escaped(name, kind) }}, ''){{ "" if loop.last else " || '|' || " }}{% endfor %} END
{%- endif %}
{%- endmacro %}

{% macro _part(name, kind) -%}
{% if kind == "text" %}NULLIF({{ name | quote }}, '')
{%- elif kind == "enum" %}CASE WHEN CAST({{ name | quote }} AS VARCHAR) <> '' THEN {{ name | quote }} END
{%- else %}{{ name | quote }}
{%- endif %}
{%- endmacro %}

{% macro _escaped(name, kind) -%}
{% if kind == "integer" %}CAST({{ name | quote }} AS VARCHAR)
{%- else %}REPLACE(REPLACE(CAST({{ name | quote }} AS VARCHAR), '^', '^^'), '|', '^|')
{%- endif %}
{%- endmacro %}

{# An article's key in the form in which the source and the catalog are compared. #}
{% macro comparable(key, form) -%}
{% if form == "same" %}{{ key }}
{%- elif form == "digits" %}LTRIM(CAST({{ key }} AS VARCHAR), '0')
{%- else %}CAST({{ key }} AS VARCHAR)
{%- endif %}
{%- endmacro %}

{#
A file's cell: trimmed, with plain spaces, in Unicode's composed form, and NULL if empty. A number in full-width
digits gets plain ones. Most cells need only the first test.
#}
{% macro clean(cell) -%}
CASE WHEN {{ cell }} >= '!' AND {{ cell }}[-1] >= '!' AND STRLEN({{ cell }}) = LENGTH({{ cell }}) THEN {{ cell }} WHEN REGEXP_FULL_MATCH({{ cell }}, ' *[０-９．]+ *') THEN TRANSLATE(TRIM({{ cell }}), '０１２３４５６７８９．', '0123456789.') ELSE NULLIF(NFC_NORMALIZE(TRIM(REPLACE(REPLACE({{ cell }}, CHR(160), ' '), CHR(8239), ' '), ' ' || CHR(0) || CHR(9) || CHR(10) || CHR(13) || CHR(8203) || CHR(12288) || CHR(65279))), '') END
{%- endmacro %}

{# Whether a text is one of a spreadsheet's errors. #}
{% macro is_error(text) -%}
(CASE WHEN {{ text }} LIKE '#%' THEN REGEXP_MATCHES({{ text }}, '^#(N/A|NV|VALUE!|WERT!|REF!|BEZUG!|DIV/0!|NAME\?|NUM!|NULL!)( in the cell \w+)?$') ELSE FALSE END)
{%- endmacro %}

{# Whether a text stands for a missing number or time. #}
{% macro is_missing(text) -%}
LOWER({{ text }}) IN ('?', '-', 'na', 'n/a', '<na>', 'nan', 'nat', 'none', 'null')
{%- endmacro %}

{# Or zeros in place of a date, as SAP and MySQL write them. #}
{% macro is_no_time(text) -%}
({{ is_missing(text) }} OR {{ text }} IN ('00000000', '00.00.0000') OR {{ text }} LIKE '0000-00-00%')
{%- endmacro %}

{% macro without_point_zero(text) -%}
(CASE WHEN {{ text }} LIKE '%.0' THEN REGEXP_REPLACE({{ text }}, '^(-?\d+)\.0$', '\1') ELSE {{ text }} END)
{%- endmacro %}

{# A number as people write it, without currency and digit groups of spaces, and with its sign in front. #}
{% macro signed(cell) -%}
REGEXP_REPLACE(REGEXP_REPLACE(REGEXP_REPLACE(REPLACE({{ cell }}, '−', '-'),
    '\p{Sc}|\b(EUR|USD|GBP|CHF)\b|^[\s\p{Zs}]+|[\s\p{Zs}]+$', '', 'g'),
    '[\p{Zs}''’](\d{3})', '\1', 'g'),
    '^\s*(?:\((.+)\)|(.+?)\s*-)\s*$', '-\1\2').REGEXP_REPLACE('^(-?)[\s\p{Zs}]*|[\s\p{Zs}]+$', '\1', 'g')
{%- endmacro %}

{# Such a number as text that a cast reads, given its decimal mark. #}
{% macro plain_number(cell, mark) -%}
NULLIF(REPLACE(REPLACE({{ signed(cell) }}, '{{ "," if mark == "." else "." }}', ''), ',', '.'), '')
{%- endmacro %}
