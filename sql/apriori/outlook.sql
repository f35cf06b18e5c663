-- Reads: growing.
-- Makes: what the next level would cost, and the family that is sure to grow the most: if m
--   siblings are in every basket that their parent is in, so are all 2^m sets of them.
WITH families AS (
  SELECT parent, count(*) AS siblings, sum(count) AS held, max(parent_count) AS count,
    sum(CASE WHEN grows THEN 1 ELSE 0 END) AS growing,
    sum(CASE WHEN grows AND count = parent_count THEN 1 ELSE 0 END) AS inseparable
  FROM $growing
  GROUP BY parent
)
SELECT
  sum(growing * (2 * siblings - growing - 1) / 2) AS candidates,
  sum(growing * least(siblings * ceil(count / 63), held) / 2) AS joined_words,  -- unless carried
  sum(growing * held / 2) AS joined_words,                                      -- if carried
  max(inseparable) AS inseparable,
  arg_max(parent, inseparable) AS parent
FROM families
