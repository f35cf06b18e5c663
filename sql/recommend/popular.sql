-- Reads: questions, the items view.
-- Makes: for every item, the commonest other items.
SELECT q.item, p.item AS partner,
  row_number() OVER (PARTITION BY q.item ORDER BY p.count DESC, p.item) AS rank
FROM (SELECT DISTINCT item FROM $questions) AS q
JOIN (SELECT * FROM $items ORDER BY count DESC, item LIMIT $k + 1) AS p ON p.item <> q.item
