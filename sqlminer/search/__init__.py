"""From Baskets to Found: set the thresholds, run the engine, keep what is frequent."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Call, Rows, Topic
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
    space = space.without_required() if shape.plain and not shape.condensed else space
    notes: tuple[Note, ...] = ()
    if measure.lifespans:
        notes = (TEMPORAL.too_short(lifespans=measure.lifespans),)
    if options.top_k:
        best = top.find(space, thresholds, options.top_k, options.max_itemsets)
        space, thresholds, notes = best.space, best.thresholds, notes + best.notes
    budget = Budget(space, options.max_itemsets, space.depth)

    frequent: Rows
    if shape.condensed:
        space, frequent = _condensed(space, thresholds, budget, options.keep)
    # Under other measures, an itemset that occurs once may reach the threshold that --top found.
    elif options.top_k and shape.plain:
        budget.spend(frequent := _frequent(space, best.larger, thresholds), None)
    else:
        space, frequent = _all(space, thresholds, budget)
    return Found(
        frequent, space.named, thresholds, measure, space.consequents, space.excluded, notes
    )


def _frequent(space: Space, larger: list[Call], thresholds: Table) -> Table:
    return space.frequent(
        space.db.union([space.singles(), *map(space.completed, larger)]), thresholds
    )


def _all(space: Space, thresholds: Table, budget: Budget) -> tuple[Space, Rows]:
    budget.spend(first := space.frequent(space.singles(), thresholds), 1)
    space, singles = _naming(space), ANY.everything(source=first)
    if space.named:
        singles = FPGROWTH.named_singles(singles=first, items=space.baskets.items)
    larger = engines.search(space, space.rank(thresholds), thresholds, budget)
    if space.shape.plain and not space.shape.constrained:
        return space, space.db.union([singles, *larger])
    return space, _frequent(space, larger, thresholds)


def _condensed(space: Space, thresholds: Table, budget: Budget, keep: str) -> tuple[Space, Rows]:
    """The kernel prunes as it goes, unless some supersets do not count. Otherwise all are filtered."""
    if space.occurrences.flat and not (space.kin or space.max_size):
        from sqlminer.search import fpgrowth

        found = fpgrowth.condensed(space := _naming(space), thresholds, budget, keep)
        return space, space.frequent(found, thresholds) if space.shape.constrained else found
    _, every = _all(
        space, thresholds, replace(budget, limit=max(budget.limit, Options.max_itemsets))
    )
    kept = space.db.table(
        CLASSES.condensed(frequent=every, items=space.baskets.items, closed=keep == "closed")
    )
    budget.spend(kept, None)
    return space, kept


def _naming(space: Space) -> Space:
    """The kernel can name items that are whole numbers, if no step comes between it and the model."""
    direct = space.occurrences.flat and space.shape.plain and not space.shape.constrained
    return replace(
        space,
        named=bool(direct)
        and space.db.columns(space.baskets.items)["item"] in ("INTEGER", "BIGINT"),
    )
