-- Reads the lines. Returns those of the baskets that hash into the first {{ millionths }} of a million parts.
SELECT * FROM {{ lines }} AS lines WHERE (HASH(basket) // 1009) % 1000000 < {{ millionths }}
