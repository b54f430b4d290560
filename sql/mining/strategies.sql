{# What partition, sample and dynamic need beside the steps of Apriori. #}
{% from "segments" import segment, segment_no %}

-- step: part_totals
-- Reads some lines. Returns the segments' totals without gathering the baskets.
SELECT segment_no, COUNT(*) AS baskets, CAST(SUM(size) AS BIGINT) AS lines, MAX(size) AS longest
FROM (
    SELECT {{ segment_no("lines") }} AS segment_no, {{ "COUNT(DISTINCT item)" if needs_sizes else "0" }} AS size
    FROM {{ lines }} AS lines
    GROUP BY {{ segment("lines", "segment_no") }}basket
) AS baskets
GROUP BY segment_no

-- step: summed_totals
-- Reads the segments' totals of the parts. Returns those of the whole.
SELECT segment_no, CAST(SUM(baskets) AS BIGINT) AS baskets, CAST(SUM(lines) AS BIGINT) AS lines, MAX(longest) AS longest
FROM {{ segments }} AS segments
GROUP BY segment_no

-- step: summed_counts
-- Reads the item counts of the parts. Returns those of the whole.
SELECT code, segment_no, item, CAST(SUM(count) AS BIGINT) AS count
FROM {{ counts }} AS counts
GROUP BY code, segment_no, item

-- step: summed_pairs
-- Reads the pair counts of some blocks. Returns prefix, sibling, count: their sums.
SELECT prefix, sibling, CAST(SUM(count) AS BIGINT) AS count FROM {{ pairs }} AS pairs GROUP BY prefix, sibling

-- step: part_min_counts
-- Reads the minimum counts. Returns those for one of {{ parts }} parts of the baskets.
-- An itemset that misses its minimum in every part misses it in the whole.
SELECT segment_no, baskets, CAST((min_count + {{ parts - 1 }}) // {{ parts }} AS BIGINT) AS min_count, max_length, is_raised
FROM {{ min_counts }} AS min_counts

-- step: sample_min_counts
-- Reads the minimum counts. Returns those for a sample of 1 in {{ parts }} baskets, lowered by two standard
-- deviations so that it misses little. At low counts that would let chance in, so by a quarter at most.
SELECT
    segment_no,
    baskets,
    CAST(CEIL(GREATEST(
        2, min_count / {{ parts }} - LEAST(2 * SQRT(min_count / {{ parts }}), min_count / {{ 4 * parts }})
    )) AS BIGINT) AS min_count,
    max_length,
    is_raised
FROM {{ min_counts }} AS min_counts

-- step: to_count
-- Reads itemsets, some perhaps twice. Returns id, segment_no, items of each one of {{ smallest }} or more items.
SELECT CAST({{ last_id }} + ROW_NUMBER() OVER () AS INTEGER) AS id, segment_no, items
FROM (
    {% for table in tables %}
    SELECT {{ "DISTINCT " if loop.length == 1 else "" }}segment_no, items FROM {{ table }} AS found WHERE LEN(items) >= {{ smallest }}
    {{ "UNION" if not loop.last else "" }}
    {% endfor %}
) AS itemsets

-- step: known
-- Reads itemsets and their counts on some parts of the baskets. Returns segment_no, items, count: the sums.
SELECT itemsets.segment_no, itemsets.items, COALESCE(sums.count, 0) AS count
FROM {{ itemsets }} AS itemsets
LEFT JOIN (SELECT id, CAST(SUM(count) AS BIGINT) AS count FROM {{ counts }} AS counts GROUP BY id) AS sums
    ON itemsets.id = sums.id

-- step: known_pairs
-- Reads counted itemsets and the codes. Returns prefix, sibling, count of the pairs among them.
SELECT prefix.code AS prefix, sibling.code AS sibling, known.count
FROM {{ known }} AS known
INNER JOIN {{ codes }} AS prefix ON known.items[1] = prefix.item AND known.segment_no = prefix.segment_no
INNER JOIN {{ codes }} AS sibling ON known.items[2] = sibling.item AND known.segment_no = sibling.segment_no
WHERE LEN(known.items) = 2

-- step: look_up
-- Reads candidates and counted itemsets. Returns prefix, sibling, segment_no, items, count of each
-- candidate. The count is NULL where nobody has counted it yet.
SELECT wanted.prefix, wanted.sibling, wanted.segment_no, wanted.items, known.count
FROM (
    SELECT candidates.prefix, candidates.sibling, a.segment_no, LIST_APPEND(a.items, b.item) AS items
    FROM {{ candidates }} AS candidates
    INNER JOIN {{ level }} AS a ON candidates.prefix = a.id
    INNER JOIN {{ level }} AS b ON candidates.sibling = b.id
) AS wanted
LEFT JOIN (SELECT segment_no, items, count FROM {{ known }} AS known WHERE LEN(items) = {{ size }}) AS known
    ON wanted.segment_no = known.segment_no AND wanted.items = known.items

-- step: uncounted
-- Reads candidates that were looked up. Returns segment_no, items of those that nobody has counted.
SELECT segment_no, items FROM {{ looked_up }} AS looked_up WHERE count IS NULL
