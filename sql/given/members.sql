-- Reads some itemsets and the item counts. Returns id, size, place, code, count, rarer: a row for each item,
-- rarest first. An itemset with an item that these baskets lack is left out.
SELECT id, size, place, code, count, rarer
FROM (
    SELECT
        members.id,
        members.size,
        counts.code,
        counts.count,
        ROW_NUMBER() OVER (PARTITION BY members.id ORDER BY counts.code DESC) AS place,
        MAX(counts.code) OVER (PARTITION BY members.id) AS rarer,
        COUNT(*) OVER (PARTITION BY members.id) AS found
    FROM (SELECT id, segment_no, LEN(items) AS size, UNNEST(items) AS item FROM {{ itemsets }} AS itemsets) AS members
    INNER JOIN {{ counts }} AS counts ON members.item = counts.item AND members.segment_no = counts.segment_no
) AS coded
WHERE found = size
