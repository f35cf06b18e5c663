"""Counts given itemsets, whatever their support."""

from dataclasses import dataclass, replace

from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.encode import flattened
from sqlminer.options import Options
from sqlminer.records import Baskets, Shape

COUNTING, TEMPORAL = Topic("counting"), Topic("temporal")
CUSTOMERS = Topic("customers")
WAYS_OUT = "Raise the threshold, lower --max-size, or raise --max-itemsets."
# With more baskets than this to look at, SQL takes longer than it does to load the kernel.
_HEAVY = 3_000_000


@dataclass(frozen=True)
class Matches:
    #: A bitmap of the baskets that hold each wanted itemset, and each of their items.
    matches: Call
    item_words: Table
    pair_words: Table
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
    matched = match(db, baskets, wanted, cells(baskets, Column("basket_id")), shape)
    return COUNTING.matched_items(matches=matched.matches, members=matched.members)


def tally(
    db: Database,
    baskets: Baskets,
    wanted: Rows,
    cells: Rows | None,
    shape: Shape,
    in_all_groups: bool = False,
) -> Table:
    """The count of each wanted itemset in each cell in which it occurs; without cells, in all."""
    if flat := _for_kernel(db, baskets, wanted, shape):
        from sqlminer.counts import in_kernel

        return in_kernel.tally(db, flat, wanted, cells, shape, in_all_groups)
    matched = match(db, baskets, wanted, cells, shape, in_all_groups)
    tallies = db.table(COUNTING.tallies(shape, matches=matched.matches))
    db.drop(matched.item_words, matched.pair_words, matched.members)
    return tallies


def tally_in_windows(
    db: Database, baskets: Baskets, wanted: Rows, granules: Table | None, shape: Shape
) -> Rows:
    """The count of each wanted itemset between its `first` and `last` granule."""
    if flat := _for_kernel(db, baskets, wanted, shape):
        from sqlminer.counts import in_kernel

        return in_kernel.tally_in_windows(db, flat, wanted)
    segments = TEMPORAL.segments(wanted=wanted, granules=granules, baskets=baskets.baskets)
    return TEMPORAL.in_windows(wanted=wanted, tallies=tally(db, baskets, wanted, segments, shape))


def values(db: Database, baskets: Baskets, wanted: Rows, shape: Shape) -> Rows:
    """What each wanted itemset, each of its items and its whole baskets were worth."""
    if baskets.occurrences.scale and (flat := _for_kernel(db, baskets, wanted, shape)):
        from sqlminer.counts import in_kernel

        return in_kernel.values(db, flat, wanted)
    return COUNTING.values(
        matched_items=matched_items(db, baskets, wanted, shape),
        occurrences=baskets.occurrences.table,
        baskets=baskets.baskets,
    )


def customers(db: Database, baskets: Baskets, wanted: Rows, cells: Table, shape: Shape) -> Rows:
    """In how many cells each wanted itemset occurs."""
    if flat := _for_kernel(db, baskets, wanted, shape):
        from sqlminer.counts import in_kernel

        return in_kernel.customers(db, flat, wanted, cells)
    return CUSTOMERS.of_itemsets(
        tallies=COUNTING.tallies(shape, matches=match(db, baskets, wanted, cells, shape).matches)
    )


def _for_kernel(db: Database, baskets: Baskets, wanted: Rows, shape: Shape) -> Baskets | None:
    """The baskets in the kernel's arrays: if it has them, or if `auto` finds this count heavy."""
    if baskets.occurrences.flat:
        return baskets
    work = COUNTING.workload(wanted=wanted, item_counts=baskets.item_counts)
    if not (db.live and baskets.engine.on_trial and db.row(work).baskets > _HEAVY):
        return None
    return replace(baskets, occurrences=flattened(db, baskets.occurrences, baskets.baskets, shape))
