"""From Baskets to Found: set the thresholds, run the engine, keep what is frequent."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Found, Note, Shape
from sqlminer.search import apriori, constraints, measures, top
from sqlminer.search.budget import Budget
from sqlminer.search.space import Searcher, Space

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
    space = constraints.narrow(db, baskets, measure, _searcher(baskets), options, shape)
    space = space.without_required() if shape.plain and not shape.condensed else space
    notes: tuple[Note, ...] = ()
    if measure.lifespans:
        notes = (TEMPORAL.too_short(lifespans=measure.lifespans),)
    if options.top_k:
        best = top.find(space, thresholds, options.top_k, options.max_itemsets)
        space, thresholds, notes = best.space, best.thresholds, notes + best.notes
    budget = Budget(space, options.max_itemsets, space.depth)

    frequent: Rows
    # Under other measures, an itemset that occurs once may reach the threshold that --top found.
    if options.top_k and shape.plain and not shape.condensed:
        budget.spend(frequent := space.frequent(space.with_singles(best.larger), thresholds), None)
    else:
        space = replace(space, named=space.searcher.names(space))
        frequent = (
            _condensed(space, thresholds, budget, options.keep)
            if shape.condensed
            else _all(space, thresholds, budget)
        )
    return Found(
        frequent=frequent,
        named=space.named,
        thresholds=thresholds,
        measure=measure,
        consequents=space.consequents,
        required=space.required,
        excluded=space.excluded,
        notes=notes,
    )


def _searcher(baskets: Baskets) -> Searcher:
    """The kernel's libraries are imported only when it runs."""
    if baskets.engine.is_kernel or baskets.engine.on_cluster:
        from sqlminer.search import fpgrowth

        return fpgrowth.SEARCHER
    return Searcher(apriori.levels)


def _all(space: Space, thresholds: Table, budget: Budget) -> Rows:
    budget.spend(first := space.frequent(space.singles(), thresholds), 1)
    singles = ANY.everything(source=first)
    if space.named:
        singles = FPGROWTH.named_singles(singles=first, items=space.baskets.items)
    larger = space.searcher.levels(space, space.rank(thresholds), budget, None)
    if space.shape.plain and not space.shape.constrained:
        return space.db.union([singles, *larger])
    return space.frequent(space.with_singles(larger), thresholds)


def _condensed(space: Space, thresholds: Table, budget: Budget, keep: str) -> Rows:
    """Unless the engine prunes as it goes, all itemsets are found, and then filtered."""
    if found := space.searcher.condensed(space, thresholds, budget, keep):
        return space.frequent(found, thresholds) if space.shape.constrained else found
    every = _all(space, thresholds, replace(budget, limit=max(budget.limit, Options.max_itemsets)))
    kept = CLASSES.condensed(frequent=every, items=space.baskets.items, closed=keep == "closed")
    budget.spend(table := space.db.table(kept), None)
    return table
