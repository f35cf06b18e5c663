-- Reads: any table.
-- Makes: the rows that meet the user's condition.
SELECT * FROM $source WHERE $where
