"""What makes an itemset frequent.

A measure orders the items so that an itemset's first item, or first two, bound the score of every
itemset that starts with them. Inside such a class the search is plain; the exact score comes last.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, Fragment, Table, fragment
from sqlminer.options import Options


@dataclass(frozen=True)
class Measure:
    #: Gives each item a `priority` in the order, and the `scale` of the class that it leads.
    order: str
    #: Gives found itemsets their `score`.
    score: str
    #: The least score asked for.
    cut: float
    #: Gives each pair a tighter `scale` than its first item's, if the measure has one.
    anchors: str | None = None
    #: A least plain support that holds as well.
    min_support: float = 0.0
    #: What the cut is multiplied by, in favour of passing, where scores are not exact.
    slack: float = 1.0
    #: Whether every subset of a frequent itemset is frequent, so that rules' sides are known.
    closed: bool = False
    #: Plain support: the engines find exactly what is frequent.
    plain: bool = False
    #: Whether the engines carry a sum of basket weights beside each count.
    carried: bool = False
    #: Makes the tables that the steps above read.
    set_up: Callable[[Database, Options], None] = lambda db, options: None


_SLACK = 1 - 1e-9
# Up to this size, counts bound a sum of weights well enough, and bitmaps are quicker without weights.
_FEW_ITEMS = 6


def choose(options: Options) -> Measure:
    support = options.min_support or 0.0
    if options.lifespan:
        return Measure(
            "temporal/order", "temporal/score", support, "temporal/anchors", set_up=_lifespans
        )
    if options.item_supports is not None or options.relative_support is not None:
        return Measure("weighted/needs_order", "weighted/needs_score", 1.0, set_up=_item_needs)
    if not options.weighted:
        return Measure(
            "measures/support_order", "measures/support_score", support, closed=True, plain=True
        )

    weighted = partial(
        Measure, cut=options.min_weighted_support or 0.0, min_support=support, slack=_SLACK
    )
    if options.basket_weight or options.weighting == "warm":
        return weighted("weighted/basket_order", "weighted/basket_score", closed=True, carried=True)
    return weighted(
        "weighted/item_order",
        "weighted/item_score",
        anchors=None if options.weighting == "max" else "weighted/anchors",
        carried=options.weighting == "sum" and (options.max_size or inf) > _FEW_ITEMS,
    )


def bind(db: Database, measure: Measure, options: Options) -> None:
    """Tell the steps which of their lines apply."""
    db.bind(
        slack=measure.slack,
        plain=measure.plain,
        anchored=measure.anchors,
        carried=measure.carried,
        weighted=options.weighted,
        downward_closed=measure.closed,
        constrained=options.constrained,
        chosen_lead=options.constrained and measure.plain,
        weighting=options.weighting or "mean",
        sums_item_weights=options.weighting == "sum",
        longest=float(options.max_size or 2**31),
    )


def _lifespans(db: Database, options: Options) -> None:
    granules, share = options.duration
    db.table("temporal/granules")
    least = _least_count(share, Column("span", "d"))
    db.table("temporal/lifespans", min_granules=granules, granules_of_share=least)


def _item_needs(db: Database, options: Options) -> None:
    if options.item_supports is not None:
        listed = db.names["listed_item_supports"]
        fallback = options.min_support or (0.0 if options.min_count else None)
        numbers = db.table("weighted/of_items", "item_supports", numbers=listed, fallback=fallback)
        problem = (
            "--item-supports has no support for {examples}. Give --min-support for such items."
        )
        db.check("weighted/unlisted", problem, numbers=numbers)
    db.table(
        "weighted/item_needs",
        count_of_listed=_least_count(Column("number"), Column("baskets")),
        count_of_share=_least_count(options.relative_support, Column("count")),
        count_of_support=_least_count(options.min_support or 0.0, Column("baskets")),
    )


def _least_count(share: object, total: Column) -> Fragment:
    return fragment("measures/least_count", share=share, total=total)


def set_thresholds(db: Database, measure: Measure, options: Options) -> None:
    measure.set_up(db, options)
    db.table(
        "measures/thresholds",
        min_count=options.min_count or 1,
        cut=measure.cut,
        count_of_support=_least_count(measure.min_support, Column("baskets")),
    )


def set_limits(db: Database) -> None:
    """Work out each class's least count from the thresholds as they stand."""
    cut = fragment("measures/eased_cut", slack=db.names["slack"])
    db.table("measures/limits", count_of_cut=_least_count(cut, Column("scale", "c")))


def rank_items(db: Database, measure: Measure, commonest: int | None = None) -> Table:
    db.view(measure.order, "classes")
    set_limits(db)
    return db.table("measures/ranked", commonest=commonest)


def score(db: Database, measure: Measure, found: Table) -> Table:
    if db.names["constrained"]:
        found = db.view("constraints/wanted", "allowed", found=found)
    return db.view(measure.score, "scored", found=found)


def judge(db: Database, measure: Measure, found: Table) -> Table:
    """The found itemsets that are wanted and frequent."""
    score(db, measure, found)
    return db.table("measures/frequent")
