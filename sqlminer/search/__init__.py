"""From Baskets to Found: set the thresholds, run the engine, keep what is frequent."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Found, Note, Shape
from sqlminer.search import constraints, engines, measures, top
from sqlminer.search.budget import Budget
from sqlminer.search.space import Space

CLASSES, TEMPORAL, FPGROWTH = Topic("classes"), Topic("temporal"), Topic("fpgrowth")


def search(db: Database, baskets: Baskets, clock: Clock, options: Options, shape: Shape) -> Found:
    measure = measures.choose(db, baskets, clock, options, shape)
    thresholds = db.table(
        CLASSES.thresholds(
            groups=baskets.groups,
            min_count=options.min_count or 1,
            min_support=measure.min_support,
            cut=measure.cut,
        )
    )
    space = constraints.narrow(db, baskets, measure, options, shape)
    space = space.without_required() if shape.plain else space
    notes: tuple[Note, ...] = ()
    if measure.lifespans:
        notes = (TEMPORAL.too_short(lifespans=measure.lifespans),)
    if options.top_k:
        best = top.find(space, thresholds, options.top_k, options.max_itemsets)
        space, thresholds, notes = best.space, best.thresholds, notes + best.notes
    budget = Budget(space, options.max_itemsets, space.depth)

    # Under other measures, an itemset that occurs once may reach the threshold that --top found.
    if options.top_k and shape.plain:
        budget.spend(everything := _frequent(space, best.larger, thresholds), None)
        frequent: Rows = everything
    else:
        budget.spend(first := space.frequent(space.singles(), thresholds), 1)
        singles: Rows = first
        exact = shape.plain and not shape.constrained
        if (
            exact
            and baskets.occurrences.flat
            and db.columns(baskets.items)["item"] in ("INTEGER", "BIGINT")
        ):
            space = replace(space, named=True)
            singles = FPGROWTH.named_singles(singles=singles, items=baskets.items)
        larger = engines.search(space, space.rank(thresholds), thresholds, budget)
        frequent = db.union([singles, *larger]) if exact else _frequent(space, larger, thresholds)
    return Found(
        frequent, space.named, thresholds, measure, space.consequents, space.excluded, notes
    )


def _frequent(space: Space, larger: list[Call], thresholds: Table) -> Table:
    return space.frequent(
        space.db.union([space.singles(), *map(space.completed, larger)]), thresholds
    )
