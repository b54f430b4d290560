-- Reads the keyed lines. Returns the baskets in which --basket-where holds for a line.
SELECT DISTINCT basket FROM {{ keyed }} AS keyed WHERE chooses_basket
