"""Counts given itemsets, whatever their support: one interface, with either engine behind it."""

from typing import Protocol

from sqlminer.counts.in_sql import SqlCounter
from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.options import Options
from sqlminer.records import Baskets, Shape

COUNTING = Topic("counting")
WAYS_OUT = "Raise the threshold, lower --max-size, or raise --max-itemsets."
# With more baskets than this to look at, SQL takes longer than it does to load the kernel.
_HEAVY = 3_000_000


class Counter(Protocol):
    """A cell is a set of baskets that is counted apart: a period, a group or a customer's."""

    def tally(self, cells: Rows | None = None, in_all_groups: bool = False) -> Table:
        """The count of each wanted itemset in each cell in which it occurs, or else in all."""

    def tally_in_windows(self, granules: Table | None) -> Rows:
        """The count of each wanted itemset between its `first` and `last` granule."""

    def values(self) -> Rows:
        """What each wanted itemset, each of its items and its whole baskets were worth."""

    def distinct(self, cells: Table) -> Rows:
        """In how many cells each wanted itemset occurs."""


def is_for_kernel(db: Database, baskets: Baskets, wanted: Rows) -> bool:
    """If the kernel is the engine, or if it may take over and a count of these itemsets is heavy."""
    work, engine = COUNTING.workload(wanted=wanted, item_counts=baskets.item_counts), baskets.engine
    return engine.is_kernel or (engine.on_trial and db.row(work).baskets > _HEAVY)


def counter_for(db: Database, baskets: Baskets, wanted: Rows, shape: Shape) -> Counter:
    if is_for_kernel(db, baskets, wanted):
        from sqlminer.counts.in_kernel import KernelCounter

        return KernelCounter(db, baskets, wanted, shape)
    return SqlCounter(db, baskets, wanted, shape)


def refuse_too_many_lines(db: Database, wanted: Rows, option: str, options: Options) -> None:
    problem = f"{option} would add up {{examples}} lines, over 100 times --max-itemsets. {WAYS_OUT}"
    db.check(COUNTING.value_volume(frequent=wanted, most=100.0 * options.max_itemsets), problem)


def cells(baskets: Baskets, cell: object) -> Call:
    """The baskets by an expression over them."""
    return COUNTING.cells(baskets=baskets.baskets, cell=cell)
