-- Reads the keyed lines. Returns those that belong to a basket.
SELECT basket, item FROM {{ keyed }} AS keyed WHERE basket IS NOT NULL
