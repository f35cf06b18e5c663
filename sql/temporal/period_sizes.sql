-- Reads: baskets in cells.
-- Makes: the stored number of baskets in each period.
SELECT group_id, cell AS period, count(*) AS baskets FROM $cells GROUP BY group_id, cell
