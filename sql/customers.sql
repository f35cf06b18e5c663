-- Customers: whose each basket is, and how alike a customer's trips are. A verdict needs that, or one
-- household's habit would pass for many baskets of evidence.

-- name: shared_baskets
-- Examples of baskets whose rows name two customers.
SELECT CAST(basket AS VARCHAR) AS example FROM $baskets WHERE customer <> other_customer ORDER BY 1 LIMIT 3;

-- name: numbered
-- The baskets, each with its customer's first basket as a cell. One without a customer is its own.
SELECT b.*, coalesce(c.first_basket, b.basket_id) AS cell
FROM $baskets AS b
LEFT JOIN (
  SELECT group_id, customer, min(basket_id) AS first_basket FROM $baskets GROUP BY group_id, customer
) AS c ON c.group_id = b.group_id AND c.customer = b.customer;

-- name: anonymous
-- The baskets without a customer, as one cell.
SELECT *, 0 AS cell FROM $baskets WHERE customer IS NULL;

-- name: of_itemsets
-- The number of cells in which each itemset occurs.
SELECT key, count(*) AS customers FROM $tallies GROUP BY key;

-- name: of_rules
-- The itemset and the antecedent of each rule, by key.
SELECT $id AS id, key_in($id) AS key, xor(key_in($id), consequent_in($id)) AS antecedent_key FROM $rules;

-- name: wanted
-- Those itemsets.
SELECT * FROM $itemsets WHERE key IN (SELECT unnest([key, antecedent_key]) FROM $rules);

-- name: squares
-- A customer has a rule's antecedent in j baskets, and the rule in h of those. These are the sums
-- of h * h, h * j and j * j over each group's customers. A cell is a customer's first basket.
WITH tallies AS (
  SELECT t.key, t.cell, t.count, b.group_id FROM $tallies AS t JOIN $baskets AS b ON b.basket_id = t.cell
), occasions AS (
  SELECT key, group_id, sum(count * count) AS squares FROM tallies GROUP BY key, group_id
), holding AS MATERIALIZED (
  SELECT r.id, r.antecedent_key, h.cell, h.group_id, h.count FROM $rules AS r JOIN tallies AS h ON h.key = r.key
), held AS (
  SELECT h.id, h.group_id, sum(h.count * h.count) AS squares, sum(h.count * j.count) AS products
  FROM holding AS h
  JOIN $tallies AS j ON j.key = h.antecedent_key AND j.cell = h.cell
  GROUP BY h.id, h.group_id
)
SELECT r.id, o.group_id,
  CAST(coalesce(h.squares, 0) AS BIGINT) AS held_squares,
  CAST(coalesce(h.products, 0) AS BIGINT) AS products,
  CAST(o.squares AS BIGINT) AS occasion_squares
FROM $rules AS r
JOIN occasions AS o ON o.key = r.antecedent_key
LEFT JOIN held AS h ON h.id = r.id AND h.group_id = o.group_id;
