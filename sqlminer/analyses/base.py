"""How an analysis is declared, and what it may count from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from sqlminer.counts import customers, sides
from sqlminer.counts.counter import Counter, counter_for
from sqlminer.counts.strata import Strata
from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Found, Note, Origin, Previous, Shape
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

TABLES, SIDES = Topic("model/tables"), Topic("sides")
T = TypeVar("T")
#: Rows to store, by the name of their table. None is not stored.
Counts = Mapping[str, Rows | None]


@dataclass(frozen=True, kw_only=True)
class Run:
    """A finished search. What several analyses need is made once, when the first asks."""

    db: Database
    options: Options
    shape: Shape
    #: The names of the groups' columns.
    by: tuple[str, ...]
    clock: Clock
    baskets: Baskets
    found: Found
    origin: Origin | None = None
    previous: Previous | None = None
    span: Table | None = None
    #: Lines for the summary, to which an analysis may add.
    notes: list[Note] = field(default_factory=list)
    #: A column of the source that seems to be the customer, if the run has none.
    likely_customer: str | None = None
    #: The itemsets that analyses keep beside the frequent ones.
    added: list[Rows] = field(default_factory=list)
    _made: dict[object, Any] = field(default_factory=dict)

    def once(self, make: Callable[["Run"], T]) -> T:
        """For what one analysis makes, and others build on."""
        if make not in self._made:
            self._made[make] = make(self)
        return cast(T, self._made[make])

    def beside(self, itemsets: Rows) -> Rows:
        """Some itemsets, and the added ones."""
        if not self.added:
            return itemsets
        columns = tuple(map(Column, ("group_id", "key", "item_ids", "count")))
        return self.db.union(
            [ANY.project(source=s, columns=columns) for s in (itemsets, *self.added)]
        )

    @property
    def itemsets(self) -> Rows:
        """All that the model keeps."""
        return self.beside(self.found.frequent)

    @property
    def groups(self) -> Call:
        """The groups, each with the thresholds that it was mined at."""
        return TABLES.groups(
            self.shape,
            groups=self.baskets.groups,
            thresholds=self.found.thresholds,
            top=self.options.top_k,
        )

    @cached_property
    def strata(self) -> Strata:
        return Strata(self.db, self.baskets, self.clock.month)

    @cached_property
    def items(self) -> Table:
        """The items as a model shows them."""
        items = self.baskets.items
        return self.db.table(TABLES.told_apart(items=items)) if self.shape.labelled else items

    def counter(self, wanted: Rows) -> Counter:
        """It counts baskets, whatever their weights."""
        return counter_for(self.db, self.baskets, wanted, replace(self.shape, sums_weights=False))

    @cached_property
    def buyers(self) -> Table:
        """The baskets, each with its customer as its cell."""
        return customers.numbered(self.db, self.baskets)

    @cached_property
    def wider(self) -> Table | None:
        """The frequent itemsets with and without the required items."""
        if not self.options.require or self.shape.condensed:
            return None
        return sides.widen(self.db, self.baskets, self.found, self.options, self.shape)

    @cached_property
    def sides(self) -> Table | None:
        """The rules' sides, where those need not be frequent."""
        if self.shape.downward_closed and not self.shape.constrained:
            return None
        known = self.beside(self.wider or self.found.frequent)
        return sides.count_sides(self.db, self.baskets, self.found, known, self.options, self.shape)

    def parts_of(self, rules: Rows) -> Table:
        """Some rules' itemsets, antecedents and consequents."""
        among = {
            "groups": self.baskets.groups,
            "frequent": self.itemsets,
            "sides": self.sides,
        }
        return self.db.table(SIDES.of_rules(self.shape, rules=rules, **among))

    def as_stored(self, itemsets: Rows, has_items: bool = False) -> Call:
        """Counted itemsets, with the items themselves in place of their ids."""
        return TABLES.itemsets(
            self.shape, counted=itemsets, dictionary=self.dictionary, has_items=has_items
        )

    @cached_property
    def dictionary(self) -> Table:
        """The items and their labels, as lists by item_id."""
        return self.db.table(TABLES.dictionary(self.shape, items=self.items))


@dataclass(frozen=True)
class Lead:
    """What a person is to see first. Without rows, the note stands above the usual ones."""

    note: str
    view: str = ""
    rows: Call | None = None
    columns: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Analysis:
    wanted: Callable[[Run], object] = lambda run: True
    #: Itemsets to keep beside the frequent ones. All that is counted afterwards covers them.
    itemsets: Callable[[Run], Rows | None] = lambda run: None
    #: The comment of each table that it may store.
    tables: Mapping[str, str] = field(default_factory=dict)
    count: Callable[[Run], Counts] = lambda run: {}
    #: For what depends on the views before its own, such as the rules that pass.
    count_from_model: Callable[[Run, Stored], Counts] = lambda run, model: {}
    #: A check of its tables, which may go on while the rest of the model is stored.
    checking: Callable[[Stored], AbstractContextManager[None]] = lambda model: nullcontext()
    views: Sequence[View] = ()
    #: Its lines in the summary of a model that has any of its views.
    summary: Callable[[Stored], Iterable[str]] = lambda model: ()
    #: For one that comes before the findings, in a model that has its views.
    lead: Callable[[Stored], Lead | None] = lambda model: None
