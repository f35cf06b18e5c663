-- Reads: baskets.
-- Makes: examples of those without one finite weight of at least 0 on every row.
SELECT 'basket ' || CAST(basket AS VARCHAR) || ': ' || CASE
    WHEN weighed_lines < line_count THEN 'NULL'
    WHEN lightest <> heaviest THEN lightest || ' and ' || heaviest
    ELSE CAST(lightest AS VARCHAR)
  END AS example
FROM $baskets
WHERE weighed_lines < line_count OR lightest <> heaviest OR NOT lightest BETWEEN 0 AND $most
ORDER BY basket
LIMIT 3
