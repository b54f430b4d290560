-- Reads the lines. Returns those of the baskets that hash into one of {{ parts }} parts.
SELECT * FROM {{ lines }} AS lines
WHERE HASH(basket) % {{ parts }} = {{ part }}
