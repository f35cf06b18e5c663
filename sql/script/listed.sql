-- Reads: one of the user's other tables, by position.
-- Makes: an item and the facts about it.
SELECT $text_of_item AS item_text, fact1,
  fact2  -- if two_facts
FROM $source AS listed(
  item,
  fact1, fact2  -- if two_facts
  fact1         -- unless two_facts
)
