"""Counts given itemsets, whatever their support."""

from dataclasses import dataclass

from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.options import Options
from sqlminer.records import Baskets, Shape

COUNTING, TEMPORAL = Topic("counting"), Topic("temporal")
CUSTOMERS = Topic("customers")
WAYS_OUT = "Raise the threshold, lower --max-size, or raise --max-itemsets."


@dataclass(frozen=True)
class Matches:
    #: A bitmap of the baskets that hold each wanted itemset, and each of their items.
    matches: Call
    item_words: Table
    members: Table


def refuse_too_many_lines(db: Database, wanted: Rows, option: str, options: Options) -> None:
    problem = f"{option} would add up {{examples}} lines, over 100 times --max-itemsets. {WAYS_OUT}"
    db.check(COUNTING.value_volume(frequent=wanted, most=100.0 * options.max_itemsets), problem)


def cells(baskets: Baskets, cell: object) -> Call:
    """The baskets by an expression over them."""
    return COUNTING.cells(baskets=baskets.baskets, cell=cell)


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
    matches = COUNTING.matches(
        shape, members=members, item_words=item_words, in_all_groups=in_all_groups
    )
    return Matches(matches, item_words, members)


def tally(
    db: Database,
    baskets: Baskets,
    wanted: Rows,
    cells: Rows | None,
    shape: Shape,
    in_all_groups: bool = False,
) -> Table:
    """The count of each wanted itemset in each cell in which it occurs; without cells, in all."""
    if baskets.occurrences.flat:
        from sqlminer.counts import in_kernel

        return in_kernel.tally(db, baskets, wanted, cells, shape, in_all_groups)
    matched = match(db, baskets, wanted, cells, shape, in_all_groups)
    tallies = db.table(COUNTING.tallies(shape, matches=matched.matches))
    db.drop(matched.item_words, matched.members)
    return tallies


def tally_in_windows(
    db: Database, baskets: Baskets, wanted: Rows, granules: Table | None, shape: Shape
) -> Rows:
    """The count of each wanted itemset between its `first` and `last` granule."""
    if baskets.occurrences.flat:
        from sqlminer.counts import in_kernel

        return in_kernel.tally_in_windows(db, baskets, wanted)
    segments = TEMPORAL.segments(wanted=wanted, granules=granules, baskets=baskets.baskets)
    return TEMPORAL.in_windows(wanted=wanted, tallies=tally(db, baskets, wanted, segments, shape))


def values(db: Database, baskets: Baskets, wanted: Rows, shape: Shape) -> Rows:
    """What each wanted itemset, each of its items and its whole baskets were worth."""
    if baskets.occurrences.scale:
        from sqlminer.counts import in_kernel

        return in_kernel.values(db, baskets, wanted)
    matched = match(db, baskets, wanted, cells(baskets, Column("basket_id")), shape)
    return COUNTING.values(
        matches=matched.matches,
        members=matched.members,
        occurrences=baskets.occurrences.table,
        baskets=baskets.baskets,
    )


def customers(db: Database, baskets: Baskets, wanted: Rows, cells: Table, shape: Shape) -> Rows:
    """In how many cells each wanted itemset occurs."""
    if baskets.occurrences.flat:
        from sqlminer.counts import in_kernel

        return in_kernel.customers(db, baskets, wanted, cells)
    return CUSTOMERS.of_itemsets(
        tallies=COUNTING.tallies(shape, matches=match(db, baskets, wanted, cells, shape).matches)
    )
