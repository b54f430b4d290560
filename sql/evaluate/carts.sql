-- Reads the trials. Returns the lines that the recommender may see.
SELECT {{ "segment, " if segmented else "" }}basket, item FROM {{ trials }} AS trials WHERE NOT is_hidden
