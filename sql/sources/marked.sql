-- Reads: a one-hot row, as names and cells.
-- Makes: the names of the cells that say yes, or hold a quantity above zero.
SELECT list_transform(
  list_filter([$marks], lambda mark:
    regexp_full_match(lower(trim(mark.cell)), 'true|t|yes|y|x|\+?[\d.,]*[1-9][\d.,]*')
  ),
  lambda mark: mark.name
)
