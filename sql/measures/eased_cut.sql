-- Reads: thresholds, as t.
-- Makes: the cut, lowered by the measure's allowance for floating point.
SELECT (t.cut * $slack)
