-- Reads the articles, or their names. Returns item, label for those that have one.
SELECT {{ column }} AS item, label FROM {{ articles }} AS articles WHERE label IS NOT NULL
