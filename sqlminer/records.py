"""What the stages of a run hand forward: Lines -> Baskets -> Found -> Stored."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.options import Options

if TYPE_CHECKING:
    from sqlminer.kernel.flat import Flat, Slice

ENCODE = Topic("encode")
#: A line for the summary: text, or a query that makes text or NULL.
Note = str | Call
#: Occurrences in the kernel's arrays, which are made when first asked for.
LazyFlat = Callable[[], "Flat[Slice]"]


@dataclass(frozen=True)
class Shape:
    """Every flag that a line of SQL may depend on."""

    grouped: bool = False
    labelled: bool = False
    timed: bool = False
    #: Each line keeps its own time.
    ordered: bool = False
    valued: bool = False
    has_customers: bool = False
    fold_case: bool = False
    #: The source gives each basket a weight.
    basket_weighted: bool = False
    #: The measure: plain support, or else one of the next four.
    plain: bool = False
    lifespan: bool = False
    weighted: bool = False
    per_item: bool = False
    by_value: bool = False
    #: Weighted, by the degrees to which rows have their items.
    fuzzy: bool = False
    #: Only closed or maximal itemsets are kept.
    condensed: bool = False
    #: Every subset of a frequent itemset is frequent, so that rules' sides are known.
    downward_closed: bool = False
    #: Two items fix a class, not one.
    anchored: bool = False
    #: The engines carry a sum of basket weights beside each count.
    sums_weights: bool = False
    constrained: bool = False
    wide_consequents: bool = False
    #: The model has the view findings.
    has_findings: bool = False
    #: It keeps them as itemsets even where they are not frequent.
    is_open: bool = False
    #: The database is a cluster.
    distributed: bool = False

    @classmethod
    def of(cls, options: Options, distributed: bool = False) -> "Shape":
        per_item = options.item_supports is not None or options.relative_support is not None
        plain = not (options.lifespan or options.weighted or per_item or options.by_value)
        condensed = options.keep != "all"
        by_basket = bool(options.basket_weight) or options.weighting == "warm"
        by_item = options.weighted and not (by_basket or options.fuzzy)
        # For a few items, counts bound a sum well enough, and bitmaps are quicker without weights.
        long_sums = options.weighting == "sum" and (options.max_size or 7) > 6
        return cls(
            grouped=bool(options.by),
            labelled=bool(options.label),
            timed=any(
                (options.time, options.lifespan, options.period, options.last, options.sequences)
            ),
            ordered=options.sequences,
            valued=bool(options.value),
            has_customers=bool(options.customer),
            fold_case=options.fold_case,
            basket_weighted=bool(options.basket_weight),
            plain=plain,
            lifespan=options.lifespan,
            weighted=options.weighted,
            per_item=per_item,
            by_value=options.by_value,
            fuzzy=options.fuzzy,
            condensed=condensed,
            downward_closed=(plain and not condensed) or by_basket or options.fuzzy,
            anchored=options.lifespan or (by_item and options.weighting != "max"),
            sums_weights=by_basket or long_sums or options.by_value,
            constrained=bool(options.require or options.consequent),
            wide_consequents=options.max_consequent > 1,
            has_findings=options.has_findings,
            is_open=options.is_open,
            distributed=distributed,
        )


@dataclass(frozen=True)
class Clock:
    """Expressions over a basket's `moment`."""

    time: object = None
    granule: object = None
    period: object = None
    #: A number for the calendar month; 0 if times are not dates.
    month: object = 0
    #: The time as a number, and --within and --last in the same unit.
    instant: object = None
    within: object = None
    last: object = None
    #: The column of a line `l` that an occurrence keeps as its `moment`, and that moment as a number.
    line_time: object = None
    order: object = None
    #: A table of one `value`: the granule before which an item is obsolete.
    obsolete_before: Rows | None = None


@dataclass(frozen=True)
class Facts:
    """The user's tables about items, each by `item_text`."""

    item_weights: Table | None = None
    item_supports: Table | None = None
    hierarchy: Table | None = None
    availability: Rows | None = None
    catalog: Table | None = None


@dataclass(frozen=True)
class Lines:
    #: basket, item, and whichever of label, moment, weight, customer, group_key and value the shape has.
    #: It is a view if the source is quick to read again.
    table: Table
    #: The names of the columns in group_key.
    by: tuple[str, ...]
    clock: Clock
    facts: Facts
    #: For a log: what became of each of its lines.
    tally: Table | None = None
    notes: tuple[Note, ...] = ()
    #: Options that the data settled, and that a refresh must keep.
    settled: Mapping[str, Any] = field(default_factory=dict)
    #: The first and last time, if the lines have any.
    span: Table | None = None
    #: In a run without --customer, a column that clearly holds customers.
    likely_customer: str | None = None


@dataclass(frozen=True)
class Occurrences:
    """Which basket holds which item: basket_id, item_id, and perhaps group_id, value, weight and moment."""

    table: Table
    #: The first basket of each slice.
    firsts: range = range(1)
    #: What the kernel multiplies values by. Without it, the kernel cannot have them.
    scale: int | None = None

    @property
    def sliced(self) -> bool:
        return len(self.firsts) > 1

    def slices(self) -> Iterator[tuple[int, Rows]]:
        for first in self.firsts:
            last = first + self.firsts.step - 1
            slice = ENCODE.slice(occurrences=self.table, first=first, last=last)
            yield first, slice if self.sliced else self.table


@dataclass(frozen=True)
class Engine:
    #: sql or fpgrowth; auto until the data has been seen.
    name: str
    reason: str = "as asked"
    #: Whether the other may still take over.
    on_trial: bool = False
    #: The kernel searches in a cluster's tasks. All other counts are then SQL's.
    on_cluster: bool = False

    @property
    def is_kernel(self) -> bool:
        """Whether this process has the baskets in the kernel's arrays."""
        return self.name == "fpgrowth" and not self.on_cluster


@dataclass(frozen=True)
class Baskets:
    engine: Engine
    items: Table
    #: None if the kernel has the baskets, and they have no facts but their items.
    baskets: Table | None
    occurrences: Occurrences
    flat: LazyFlat
    groups: Table
    item_counts: Table
    #: Whether any basket may hold an item twice.
    repeats: bool
    #: The rows that could not be used, by reason, and how many were read.
    skipped: Table
    rows_read: object
    group_names: Table | None = None
    #: Each item with itself and its ancestors, if there is a hierarchy.
    ancestors: Rows | None = None
    #: The pairs of items that may not share an itemset.
    clashes: Table | None = None
    shelf_dates: Table | None = None
    #: Every item's `number`.
    item_weights: Table | None = None
    item_supports: Table | None = None
    #: The catalog's rows, by item_id.
    catalog: Table | None = None


@dataclass(frozen=True)
class Measure:
    """What makes an itemset frequent; see sql/classes.sql."""

    #: order(item_counts=) gives each item a `priority`, and the `scale` of the class that it leads.
    order: Callable[..., Call]
    #: score(found=) gives found itemsets their exact `score`.
    score: Callable[..., Call]
    #: The least score asked for.
    cut: float
    #: A least plain support that holds as well.
    min_support: float = 0.0
    #: anchors(level 2, ranked) gives each pair a tighter `scale` than its first item's.
    anchors: Callable[[Rows, Table], Call] | None = None
    lifespans: Table | None = None
    granules: Table | None = None


@dataclass(frozen=True)
class Found:
    #: group_id, key, item_ids, count, and what else the measure has.
    frequent: Rows
    #: Whether they have their `items` too.
    named: bool
    thresholds: Table
    measure: Measure
    #: The items that a rule may lead to, if only some may.
    consequents: Table | None
    required: Table | None
    excluded: Table | None
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Previous:
    """What a refresh keeps of the model that it replaces."""

    rules: Table | None
    #: Itemsets' counts by key, and the most that another can have had in each group.
    counts: Table
    ceilings: Table
    #: When it was mined, and from how much.
    run: Table
    #: The tables behind its own rule_changes, if it has any, by name.
    earlier: Mapping[str, Table]


@dataclass(frozen=True)
class Origin:
    """How a later run can repeat this one."""

    source: str
    source_db: str | None
    #: As JSON.
    options: str
    #: The current folder, where DuckDB found any file with a relative name.
    folder: str | None
