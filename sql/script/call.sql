-- Reads: a time column.
-- Makes: its time, cut to the granularity, or the number of its granule.
SELECT
  sqlminer_moment($column)                    -- unless cut unless granule
  sqlminer_cut(sqlminer_moment($column))      -- if cut
  sqlminer_granule(sqlminer_moment($column))  -- if granule
