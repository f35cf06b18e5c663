"""What makes an itemset frequent.

A measure orders the items so that an itemset's first item, or first two, bound the score of every
itemset that starts with them. Inside such a class the search is plain; the exact score comes last.
"""

from dataclasses import dataclass

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, Table, fragment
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
    #: Plain support: the engines find exactly what is frequent, and so every rule's sides.
    plain: bool = False


def choose(options: Options) -> Measure:
    support = options.min_support or 0.0
    if options.lifespan:
        return Measure("temporal/order", "temporal/score", support, "temporal/anchors")
    return Measure("measures/support_order", "measures/support_score", support, plain=True)


def set_thresholds(db: Database, measure: Measure, options: Options) -> None:
    db.bind(slack=measure.slack, plain=measure.plain, anchored=measure.anchors)
    db.table(
        "measures/thresholds",
        min_count=options.min_count or 1,
        cut=measure.cut,
        count_of_support=fragment(
            "measures/least_count", share=measure.min_support, total=Column("baskets")
        ),
    )


def set_limits(db: Database) -> None:
    """Work out each class's least count from the thresholds as they stand."""
    cut = fragment("measures/eased_cut", slack=db.names["slack"])
    count = fragment("measures/least_count", share=cut, total=Column("scale", "c"))
    db.table("measures/limits", count_of_cut=count)


def rank_items(db: Database, measure: Measure, commonest: int | None = None) -> Table:
    db.view(measure.order, "classes")
    set_limits(db)
    return db.table("measures/ranked", commonest=commonest)


def judge(db: Database, measure: Measure, found: Table) -> Table:
    """The found itemsets that are frequent."""
    db.view(measure.score, "scored", found=found)
    return db.table("measures/frequent")
