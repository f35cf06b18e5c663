"""What a search looks through, and its classes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.records import Baskets, LazyFlat, Measure, Occurrences, Shape

CLASSES, CONSTRAINTS = Topic("classes"), Topic("constraints")


@dataclass(frozen=True)
class Classes:
    #: A row per class, with its `scale`.
    classes: Rows
    #: The least count of each, at these thresholds.
    limits: Table
    thresholds: Table
    ranked: Table


#: Is shown each level in turn, and gives the thresholds for the next.
Rise = Callable[[Call], Table]


@dataclass(frozen=True)
class Searcher:
    """An engine's searches. All but the first are shortcuts, which it may lack or decline."""

    #: levels(space, classes, budget, rise) gives the itemsets of 2, 3, ... ranked items.
    levels: Callable[..., list[Call]]
    top: Callable[..., tuple[list[Call], Table] | None] = lambda *_: None
    condensed: Callable[..., Call | None] = lambda *_: None
    #: Whether it can hand over `items` beside `item_ids`.
    names: Callable[["Space"], bool] = lambda _: False


@dataclass(frozen=True)
class Space:
    db: Database
    shape: Shape
    baskets: Baskets
    measure: Measure
    searcher: Searcher
    #: The baskets and items that can matter, under the constraints.
    occurrences: Occurrences
    flat: LazyFlat
    item_counts: Rows
    max_size: int | None
    required: Table | None = None
    consequents: Table | None = None
    excluded: Table | None = None
    #: Set if the required items are left out of `item_counts`, to be added to what is found.
    required_sets: Table | None = None
    #: Whether the engine hands over `items` beside `item_ids`.
    named: bool = False

    @property
    def depth(self) -> int | None:
        """The most items that the engines put together."""
        if not (self.max_size and self.required_sets and self.required):
            return self.max_size
        return max(1, self.max_size - (self.required.rows if self.db.live else 1))

    def without_required(self) -> "Space":
        if self.required is None or self.required_sets:
            return self
        sets = self.db.table(
            CONSTRAINTS.required_sets(
                self.shape, item_counts=self.item_counts, required=self.required
            )
        )
        named = CONSTRAINTS.with_clashes(required=self.required, clashes=self.baskets.clashes)
        return replace(
            self,
            item_counts=CONSTRAINTS.without(item_counts=self.item_counts, named=named),
            required_sets=sets,
        )

    def singles(self) -> Call:
        return self.completed(CLASSES.singles(self.shape, item_counts=self.item_counts), alone=True)

    def with_singles(self, larger: list[Call]) -> Rows:
        return self.db.union([self.singles(), *map(self.completed, larger)])

    def completed(self, found: Call, alone: bool = False) -> Call:
        if self.required_sets is None:
            return found
        return CONSTRAINTS.completed(
            self.shape, found=found, required_sets=self.required_sets, required=self.required,
            clashes=self.baskets.clashes, max_size=self.max_size or 2**31, alone=alone,
        )  # fmt: skip

    def rank(self, thresholds: Table, commonest: int | None = None) -> Classes:
        chosen = self.consequents if self.shape.plain and not self.required else None
        classes = self.measure.order(
            item_counts=self.item_counts, **({"chosen": chosen} if chosen else {})
        )
        limits = self.limits(classes, thresholds)
        ranked = CLASSES.ranked(
            self.shape,
            classes=classes,
            limits=limits,
            chosen_lead=bool(chosen),
            commonest=commonest,
        )
        return Classes(classes, limits, thresholds, self.db.table(ranked))

    def limits(self, classes: Rows, thresholds: Table) -> Table:
        return self.db.table(
            CLASSES.limits(
                self.shape, classes=classes, thresholds=thresholds, groups=self.baskets.groups
            )
        )

    def limited(self, classes: Classes, thresholds: Table) -> Classes:
        """The same ranks, with the classes' limits at these thresholds."""
        limits = self.limits(classes.classes, thresholds)
        return replace(classes, limits=limits, thresholds=thresholds)

    def scored(self, found: Rows) -> Call:
        if self.shape.constrained:
            found = CONSTRAINTS.wanted(
                found=found, required=self.required, consequents=self.consequents
            )
        return self.measure.score(found=found)

    def frequent(self, found: Rows, thresholds: Table) -> Table:
        """The found itemsets that are wanted and frequent."""
        return self.db.gather(
            CLASSES.frequent(self.shape, scored=self.scored(found), thresholds=thresholds)
        )
