-- Reads: the text of an item or a group.
-- Makes: 63 bits of its MD5. An itemset's key is the XOR of its items' codes and its group's, so
--   the key of any subset is one XOR away, and no key depends on the run or on the database.
SELECT (CAST('0x' || substring(md5($text), 1, 8) AS BIGINT) % 2147483648) * 4294967296
  + CAST('0x' || substring(md5($text), 9, 8) AS BIGINT)
