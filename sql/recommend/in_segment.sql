-- Reads the carts' lines. Returns them all in one segment.
SELECT chosen.segment, lines.basket, lines.item FROM {{ lines }} AS lines CROSS JOIN {{ segment }} AS chosen
