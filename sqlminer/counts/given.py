"""Counts given itemsets, whatever their support."""

from dataclasses import dataclass

from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.records import Baskets, Shape

COUNTING = Topic("counting")


@dataclass(frozen=True)
class Matches:
    #: A bitmap of the baskets that hold each wanted itemset, and each of their items.
    matches: Call
    item_words: Table
    members: Table


def cells(baskets: Baskets, cell: object = 0) -> Call:
    """The baskets by an expression over them, or all in one cell."""
    return COUNTING.cells(baskets=baskets.baskets, cell=cell)


def match(
    db: Database,
    baskets: Baskets,
    wanted: Rows,
    cells: Rows,
    shape: Shape,
    in_all_groups: bool = False,
) -> Matches:
    places = COUNTING.places(shape, cells=cells)
    item_words = db.table(
        COUNTING.item_words(
            shape, occurrences=baskets.occurrences.table, places=places, wanted=wanted
        )
    )
    members = db.table(COUNTING.members(wanted=wanted, item_counts=baskets.item_counts))
    matches = COUNTING.matches(
        shape, members=members, item_words=item_words, in_all_groups=in_all_groups
    )
    return Matches(matches, item_words, members)


def tally(
    db: Database,
    baskets: Baskets,
    wanted: Rows,
    cells: Rows,
    shape: Shape,
    in_all_groups: bool = False,
) -> Table:
    """The count of each wanted itemset in each cell in which it occurs."""
    matched = match(db, baskets, wanted, cells, shape, in_all_groups)
    tallies = db.table(COUNTING.tallies(shape, matches=matched.matches))
    db.drop(matched.item_words, matched.members)
    return tallies
