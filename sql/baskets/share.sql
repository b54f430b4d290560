-- Reads the lines. Returns those of the baskets that hash into one range of {{ parts }} parts.
SELECT * FROM {{ lines }} AS lines
WHERE HASH(basket) % {{ parts }} BETWEEN {{ first }} AND {{ last }}
