-- Reads the items. Returns them with a code, rarest first. An item has its own code in each segment.
SELECT
    {{ "segment," if segmented else "" }}
    item,
    CAST(ROW_NUMBER() OVER (ORDER BY count, {{ "segment, " if segmented else "" }}item) AS INTEGER) AS code
FROM {{ items }} AS items
