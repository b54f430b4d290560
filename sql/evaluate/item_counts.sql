{% from "macros" import key %}
-- Reads the item counts. Returns them with items that compare with the stored ones.
SELECT code, segment_no, {{ key("item", "item" in as_text) }} AS item, count FROM {{ counts }} AS counts
