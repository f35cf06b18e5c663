-- Reads: nothing.
-- Makes: a macro over a time that may be a whole number, which is used as it is.
CREATE OR REPLACE TEMP MACRO sqlminer_cut (t TIMESTAMP) AS ($cut), (t BIGINT) AS t          -- if cut
CREATE OR REPLACE TEMP MACRO sqlminer_granule (t TIMESTAMP) AS ($granule), (t BIGINT) AS t  -- unless cut
