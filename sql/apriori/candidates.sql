-- Reads: words.
-- Makes: Apriori's join: each itemset extended by the last item of a later sibling, with the
--   baskets that the two share. A candidate that no basket holds never appears.
SELECT l.key AS parent, r.key AS sibling, l.word & r.word AS word,
  l.weight,  -- if carried
FROM $words AS l
JOIN $words AS r
  ON r.parent = l.parent AND r.block = l.block AND r.position < l.position
  AND r.weight = l.weight  -- if carried
WHERE (l.word & r.word) <> 0
  AND l.grows  -- if anchoring
  AND l.key % $batches BETWEEN $first_batch AND $last_batch  -- if batched
