"""The counter in SQL: an itemset's baskets are the AND of its items' bitmaps."""

from dataclasses import dataclass

from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.records import Baskets, Shape

COUNTING, TEMPORAL = Topic("counting"), Topic("temporal")
CUSTOMERS = Topic("customers")
ITEMSET = Column("group_id"), Column("key"), Column("item_ids")


@dataclass(frozen=True)
class Matches:
    #: A bitmap of the baskets that hold each wanted itemset, and each of their items.
    matches: Call
    item_words: Table
    pair_words: Table
    members: Table


def match(
    db: Database,
    baskets: Baskets,
    wanted: Rows,
    cells: Rows | None,
    shape: Shape,
    in_all_groups: bool = False,
) -> Matches:
    places = COUNTING.places(shape, cells=cells or COUNTING.cells(baskets=baskets.baskets, cell=0))
    item_words = db.table(
        COUNTING.item_words(
            shape, occurrences=baskets.occurrences.table, places=places, wanted=wanted
        )
    )
    members = db.table(COUNTING.members(wanted=wanted, item_counts=baskets.item_counts))
    pair_words = db.table(
        COUNTING.pair_words(
            shape, members=members, item_words=item_words, in_all_groups=in_all_groups
        )
    )
    matches = COUNTING.matches(
        shape,
        members=members,
        pair_words=pair_words,
        item_words=item_words,
        in_all_groups=in_all_groups,
    )
    return Matches(matches, item_words, pair_words, members)


def matched_items(db: Database, baskets: Baskets, wanted: Rows, shape: Shape) -> Call:
    each_alone = COUNTING.cells(baskets=baskets.baskets, cell=Column("basket_id"))
    matched = match(db, baskets, wanted, each_alone, shape)
    return COUNTING.matched_items(matches=matched.matches, members=matched.members)


@dataclass(frozen=True)
class SqlCounter:
    db: Database
    baskets: Baskets
    wanted: Rows
    shape: Shape

    def tally(self, cells: Rows | None = None, in_all_groups: bool = False) -> Table:
        matched = match(self.db, self.baskets, self.wanted, cells, self.shape, in_all_groups)
        tallies = self.db.table(COUNTING.tallies(self.shape, matches=matched.matches))
        self.db.drop(matched.item_words, matched.pair_words, matched.members)
        return tallies

    def tally_in_windows(self, granules: Table | None) -> Rows:
        wanted = self.wanted
        segments = TEMPORAL.segments(wanted=wanted, granules=granules, baskets=self.baskets.baskets)
        return TEMPORAL.in_windows(wanted=wanted, tallies=self.tally(segments))

    def values(self) -> Rows:
        return COUNTING.values(
            matched_items=matched_items(self.db, self.baskets, self.wanted, self.shape),
            occurrences=self.baskets.occurrences.table,
            baskets=self.baskets.baskets,
        )

    def distinct(self, cells: Table) -> Rows:
        matches = match(self.db, self.baskets, self.wanted, cells, self.shape).matches
        return CUSTOMERS.of_itemsets(tallies=COUNTING.tallies(self.shape, matches=matches))
