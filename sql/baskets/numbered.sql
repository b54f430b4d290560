{% from "tuning" import row_key %}
-- Reads the reduced baskets. Returns basket_no, items of those with more than {{ fewest }} items.
SELECT {{ row_key("baskets") }} AS basket_no, items FROM {{ baskets }} AS baskets WHERE LEN(items) > {{ fewest }}
