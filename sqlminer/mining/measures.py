"""What makes an itemset frequent.

A measure orders the items so that an itemset's first item, or first two, bound the score of every
itemset that starts with them. Inside such a class the search is plain; the exact score comes last.
"""

from dataclasses import dataclass

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, Table, fragment
from sqlminer.options import DEFAULT_TOP, Options


@dataclass(frozen=True)
class Measure:
    #: Gives each item a `priority` in the order, and the `scale` of the class that it leads.
    order: str
    #: Gives found itemsets their `score`.
    score: str
    #: The least score asked for.
    cut: float
    #: A least plain support that holds as well.
    min_support: float = 0.0
    #: What the cut is multiplied by, in favour of passing, where scores are not exact.
    slack: float = 1.0
    #: Whether every subset of a frequent itemset is frequent, and the bounds are exact.
    closed: bool = False


def choose(options: Options) -> Measure:
    return Measure(
        "measures/support_order", "measures/support_score", options.min_support or 0.0, closed=True
    )


def top_of(options: Options) -> int | None:
    unguided = options.min_support is None and options.min_count is None
    if options.max_size == 1:  # no itemset could be ranked; every item is listed
        return None
    return options.top or (DEFAULT_TOP if unguided else None)


def set_thresholds(db: Database, measure: Measure, options: Options) -> None:
    db.bind(slack=measure.slack)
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
