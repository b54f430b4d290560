-- Reads the item counts. Returns them with the items as text.
SELECT code, segment_no, CAST(item AS VARCHAR) AS item, count FROM {{ counts }} AS counts
