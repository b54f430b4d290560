-- Reads the item counts and the items asked for. Returns id, segment_no, count of those items.
SELECT counts.code AS id, counts.segment_no, counts.count
FROM {{ counts }} AS counts
SEMI JOIN {{ wanted }} AS wanted ON counts.item = wanted.item
