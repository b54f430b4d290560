{% from "reading/macros" import comparable, key %}
-- Reads the catalog. Returns item, in the form in which it is compared, and the columns asked for.
SELECT
    {{ comparable(key(item, false), form) }} AS item{% for name in facts %}, {{ name | quote }} AS fact_{{ loop.index }}{% endfor %}

FROM {{ catalog }} AS catalog
