-- Macros that any step may call.

-- name: code_of(text)
-- 63 bits of the MD5 of an item's or a group's text. An itemset's key is the XOR of its items' codes
-- and its group's, so the key of any subset is one XOR away, and no key depends on the run.
(CAST('0x' || substring(md5($text), 1, 8) AS BIGINT) % 2147483648) * 4294967296
  + CAST('0x' || substring(md5($text), 9, 8) AS BIGINT);

-- name: key_in(rule_id)
-- The key of a rule's itemset.
CAST('0x' || split_part(substring($rule_id, 2), '-', 1) AS BIGINT);

-- name: consequent_in(rule_id)
-- The code of a rule's consequent.
CAST('0x' || split_part($rule_id, '-', 2) AS BIGINT);

-- name: text_of(item)
-- The text by which the user's options and other tables refer to an item.
lower(CAST($item AS VARCHAR))  -- if fold_case
CAST($item AS VARCHAR)         -- unless fold_case
;

-- name: blank_marks()
-- The pattern of a cell that is blank, or has a mark for none that nobody would name an item.
'\s*|#N/A|<NA>|\\N';

-- name: missing_words()
-- The pattern of the other marks for none. Among words these are items. Nan and Nat are people.
'NA|na|[Nn]/[Aa]|NULL|[Nn]ull|NONE|[Nn]one|NaN|NAN|nan|NaT|-|\?|#[A-Z/0]+[!?]';

-- name: is_missing(text)
-- Whether a number, a time or an id is missing. Most cells are told by their first character.
CASE WHEN ($text >= '0' AND $text < ':') OR ($text >= 'A' AND $text < 'N') THEN false
  ELSE regexp_full_match($text, blank_marks() || '|' || missing_words())
END;

-- name: least_count(share, total)
-- The least count that reaches a share of a total. ceil() would be wrong: 0.07 * 100 is above 7 in
-- floating point. 7 / 100 is rounded once, to the same number as 0.07, so the two are equal.
CAST(
  floor(least($share * $total, 1e18))
  + CASE WHEN floor(least($share * $total, 1e18)) / nullif($total, 0) < $share THEN 1 ELSE 0 END
AS BIGINT);

-- name: money(value)
-- A line's value as a decimal, so that sums are exact in any order. A large one goes by its text,
-- which leaves out the digits that floating point does not have.
CASE WHEN abs($value) >= 1e7 THEN CAST(CAST($value AS VARCHAR) AS DECIMAL(28, 8))
  ELSE CAST(coalesce($value, 0) AS DECIMAL(28, 8))
END;

-- name: eased(threshold)
-- Weighted scores are not exact, so their threshold gives way a little, in favour of passing.
$threshold
  * (1 - 1e-9)  -- if weighted
  * (1 - 1e-9)  -- if by_value
;

-- name: exact(item)
-- A second key for an item in a view, whose reader may compare text without regard to case.
-- As bytes, since DuckDB 1.4 mixes up two collations of one column in a window.
encode(CASE WHEN typeof($item) = 'VARCHAR' THEN CAST($item AS VARCHAR) ELSE '' END);

-- name: same_item(a, b)
-- Whether two items are one, for any reader.
$a = $b AND exact($a) = exact($b);

-- name: rates()
-- A rule's four counts among some baskets, any of which may be zero, and the measures that are defined.
SELECT
  count, antecedent_count, consequent_count, baskets,
  count / nullif(baskets, 0) AS support,
  count / nullif(antecedent_count, 0) AS confidence,
  (CAST(count AS DOUBLE) * baskets)
    / nullif(CAST(antecedent_count AS DOUBLE) * consequent_count, 0) AS lift;

-- name: deviance(observed, expected)
-- One cell's part in a likelihood-ratio test.
CASE WHEN $observed > 0 THEN $observed * ln($observed / $expected) ELSE 0 END;

-- name: pooled(x, m, y, n)
-- A rule's confidence on both sides together: it held in x of m baskets there, and y of n here.
($x + $y) / nullif($m + $n, 0);

-- name: scatter(p, held_squares, products, occasion_squares)
-- The sum over customers of (h - p j)^2, where one had the antecedent j times and the rule h times.
$held_squares - 2 * $p * $products + $p * $p * $occasion_squares;

-- name: verdict(x, m, y, n, effect, comparisons, significance)
-- Is the difference between those two sides more than chance, among so many comparisons? A
-- customer's trips are alike, so the evidence is divided by the design effect.
CASE
  WHEN coalesce($m, 0) = 0 OR coalesce($n, 0) = 0 OR $x IS NULL OR $y IS NULL THEN 'unseen'
  WHEN deviance($x, $m * (($x + $y) / ($m + $n))) + deviance($m - $x, $m * (($m + $n - $x - $y) / ($m + $n)))
    + deviance($y, $n * (($x + $y) / ($m + $n))) + deviance($n - $y, $n * (($m + $n - $x - $y) / ($m + $n)))
    < $effect * ln(2 * $comparisons / $significance) THEN 'steady'
  WHEN $y / $n > $x / $m THEN 'stronger'
  ELSE 'weaker'
END;

-- name: surprise(observed, expected)
-- Minus the logarithm of a bound on the chance that a Poisson count is so high; 0 if it is not high.
CASE WHEN $observed > $expected THEN $observed * ln($observed / $expected) - ($observed - $expected) ELSE 0 END;

-- name: by_score(rows)
-- Findings or bundles, each with its `excess` over what is expected. That is divided by its places in
-- all its items' lists, so that no bestseller or family fills the top. Rounding keeps floating point
-- from deciding a tie.
SELECT r.*, r.excess / p.places AS score,
  CAST(row_number() OVER (PARTITION BY r.group_id ORDER BY round(r.excess / p.places, 9) DESC, r.item_ids) AS BIGINT) AS rank
FROM $rows AS r
JOIN (
  SELECT key, list_product(list(place)) AS places
  FROM (
    SELECT key, row_number() OVER (PARTITION BY group_id, member ORDER BY round(excess, 9) DESC, item_ids) AS place
    FROM (SELECT group_id, key, excess, item_ids, unnest(item_ids) AS member FROM $rows)
  )
  GROUP BY key
) AS p ON p.key = r.key;
