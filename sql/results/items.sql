{% from "macros" import ratio %}
{% from "results/segment" import segment_column, segment_join %}
-- The result table `items`: every item seen, frequent or not.
SELECT
    {{ segment_column(segment_names) }}
    counts.item,
    counts.label,
    counts.count,
    {{ ratio("counts.count", "minimums.baskets") }} AS support
FROM {{ counts }} AS counts
INNER JOIN {{ minimums }} AS minimums ON counts.segment_no = minimums.segment_no
{{ segment_join(segment_names, "counts") }}
