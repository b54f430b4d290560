{% from "export/formula" import is_formula %}
-- Reads a result table, always on DuckDB. Returns how many of its texts look like formulas.
SELECT 0 * COUNT(*){% for name in names %} + COUNT(*) FILTER (WHERE {{ is_formula(name | quote) }}){% endfor %}

FROM {{ rows }} AS result
