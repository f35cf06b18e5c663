-- Reads: nothing.
-- Makes: a key for layouts in which each row is a basket.
SELECT row_number() OVER ()
