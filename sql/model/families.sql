-- Families: each item that has a finding links to its strongest partner, and a family is a connected
-- set of links.
--
-- A family has exactly one pair that link to each other, and every other member reaches it by following
-- links. Pointer doubling does that in a few self-joins.

-- name: partners
-- Each finding from both its items, with its place among that item's by strength.
SELECT *, row_number() OVER (PARTITION BY group_id, item_id ORDER BY round(strength, 9) DESC, partner_id) AS place
FROM (
  SELECT group_id, key, excess, excess / sqrt(CAST(a_count AS DOUBLE) * b_count) AS strength,
    item_id, a + b - item_id AS partner_id, if(item_id = a, a_count, b_count) AS count
  FROM (SELECT *, unnest(item_ids) AS item_id FROM $found)
);

-- name: links
-- Each item with its strongest partner, as the way to its family's `root`: the first of that pair.
WITH links AS (SELECT * FROM $partners WHERE place = 1)
SELECT l.group_id, l.item_id, l.partner_id, l.count, l.excess,
  CASE WHEN back.partner_id = l.item_id THEN least(l.item_id, l.partner_id) ELSE l.partner_id END AS root
FROM links AS l
JOIN links AS back ON back.group_id = l.group_id AND back.item_id = l.partner_id;

-- name: jump(links)
-- Each item points to where its target points.
SELECT l.group_id, l.item_id, l.partner_id, l.count, l.excess, further.root
FROM $links AS l
JOIN $links AS further ON further.group_id = l.group_id AND further.item_id = l.root;

-- name: followed
-- The links, each followed eight times as far.
WITH twice AS MATERIALIZED (SELECT * FROM jump($links)), four_times AS MATERIALIZED (SELECT * FROM jump(twice))
SELECT * FROM jump(four_times);

-- name: unsettled
-- How many items have not reached their root, if any.
SELECT count(*) AS example
FROM $links AS l
JOIN $links AS target ON target.group_id = l.group_id AND target.item_id = l.root
WHERE target.root <> l.root
HAVING count(*) > 0;

-- name: members
-- What a model keeps of each member. A family's id is the XOR of its members' codes.
SELECT l.group_id, l.item_id, l.partner_id, l.count, l.excess,
  'f' || hex(bit_xor(c.code) OVER (PARTITION BY l.group_id, l.root)) AS family_id,
  v.value,                                       -- if valued unless $covered
  if(k.item_id IS NULL, v.value, 0) AS value,  -- if valued if $covered
FROM $links AS l
JOIN $item_counts AS c ON c.group_id = l.group_id AND c.item_id = l.item_id
JOIN $values AS v ON v.key = c.key  -- if valued
LEFT JOIN $covered AS k ON k.group_id = l.group_id AND k.item_id = l.item_id  -- if valued if $covered
;

-- name: covered
-- In a hierarchy, the members whose lines are also those of an ancestor in the same family.
WITH sized AS (
  SELECT l.group_id, l.root, l.item_id, count(*) AS below
  FROM $links AS l
  JOIN $ancestors AS a ON a.ancestor_id = l.item_id
  GROUP BY l.group_id, l.root, l.item_id
)
SELECT DISTINCT m.group_id, m.item_id
FROM sized AS m
JOIN $clashes AS k ON k.item_id = m.item_id
JOIN sized AS above ON above.group_id = m.group_id AND above.root = m.root AND above.item_id = k.clash_id
WHERE above.below > m.below OR (above.below = m.below AND above.item_id < m.item_id);

-- name: families
-- A row per family. Decimals add up the same in any order.
WITH families AS (
  SELECT m.group_id, m.family_id, count(*) AS size, min(m.item_id) AS first_id,
    CAST(sum(CAST(m.excess AS DECIMAL(30, 15))) AS DOUBLE) AS excess,
    CAST(sum(m.value) AS DOUBLE) AS value,  -- if valued
    list_sort(list({'rarity': -m.count, 'id': m.item_id, 'label': i.label})) AS by_count,
    list_sort(list({'id': m.item_id, 'item': i.item})) AS by_id
  FROM $_family_members AS m
  JOIN $_items AS i ON i.item_id = m.item_id
  GROUP BY m.group_id, m.family_id
), named AS (
  SELECT *, list_transform(by_count, lambda member: member.label) AS labels FROM families
)
SELECT
  group_id,
  CAST(row_number() OVER (PARTITION BY group_id ORDER BY round(excess, 9) DESC, first_id) AS BIGINT) AS rank,
  family_id,
  labels[1] AS name,
  array_to_string(labels, ', ') AS members,
  list_transform(by_id, lambda member: member.item) AS items,
  size, excess,
  value,  -- if valued
FROM named;

-- name: family_items
-- A row per member.
SELECT m.group_id, m.family_id, CAST(m.item_id AS BIGINT) AS item_id, i.item, i.label, m.count
FROM $_family_members AS m
JOIN $_items AS i ON i.item_id = m.item_id;

-- name: best
-- The best few, each with its members, the commonest first; and how many there are.
WITH best AS (
  SELECT *, count(*) OVER () AS "all families" FROM $rows ORDER BY rank, excess DESC, group_id LIMIT $most
), listed AS (
  SELECT m.group_id, m.family_id,
    list_sort(list({'rarity': -m.count, 'id': m.item_id, 'label': i.label})) AS "its members"
  FROM $_family_members AS m
  JOIN $_items AS i ON i.item_id = m.item_id
  WHERE m.family_id IN (SELECT family_id FROM best)
  GROUP BY m.group_id, m.family_id
)
SELECT b.*, l."its members"
FROM best AS b
JOIN listed AS l ON l.group_id = b.group_id AND l.family_id = b.family_id
ORDER BY b.rank, b.excess DESC, b.group_id;
