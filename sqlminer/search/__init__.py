"""From Baskets to Found: set the thresholds, choose and run an engine, keep what is frequent."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Found, Note, Shape
from sqlminer.search import apriori, constraints, measures, top
from sqlminer.search.budget import Budget, DoesNotFit
from sqlminer.search.space import Classes, Space

CLASSES, TEMPORAL = Topic("classes"), Topic("temporal")
# Data is dense if an average row's item is in this share of the baskets.
_DENSE = 0.2
# Below this many rows, SQL is done before Numba has been imported, unless a level proves large.
_FEW_ROWS = 50_000
# A level is large if it joins more words than this, and more than ten for each row.
_MANY_WORDS = 10_000_000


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
    if options.top_k and shape.plain and options.engine != "fpgrowth":
        engine, reason = "sql", "it finds the top itemsets level by level"
        budget.spend(everything := _frequent(space, best.larger, thresholds), None)
        frequent: Rows = everything
    else:
        budget.spend(singles := space.frequent(space.singles(), thresholds), 1)
        engine, reason, larger = _run_engine(space, thresholds, options.engine, budget)
        exact = shape.plain and not shape.constrained
        frequent = db.union([singles, *larger]) if exact else _frequent(space, larger, thresholds)
    return Found(frequent, thresholds, measure, space.consequents, engine, reason, notes)


def _frequent(space: Space, larger: list[Call], thresholds: Table) -> Table:
    return space.frequent(
        space.db.union([space.singles(), *map(space.completed, larger)]), thresholds
    )


def _run_engine(
    space: Space, thresholds: Table, asked: str, budget: Budget
) -> tuple[str, str, list[Call]]:
    db, classes = space.db, space.rank(thresholds)

    def in_sql(patience: int | None = None) -> list[Call]:
        return apriori.search(space, classes, thresholds, replace(budget), patience)

    if asked == "sql" or not isinstance(db, DuckDB):
        return "sql", "as asked" if asked == "sql" else "the only one outside DuckDB", in_sql()
    reason = "as asked"
    if asked == "auto":
        data = db.row(CLASSES.density(ranked=classes.ranked))
        share = f"a typical row's item is in {data.density or 0:.0%} of the baskets"
        reason = f"the data is dense ({share})"
        if data.volume < _FEW_ROWS or data.density < _DENSE:
            reason = (
                "the data is small" if data.volume < _FEW_ROWS else f"the data is sparse ({share})"
            )
            try:
                with db.scratch(only_on_failure=True):
                    return "sql", reason, in_sql(max(_MANY_WORDS, 10 * data.volume))
            except apriori.LargeLevel as level:
                reason = f"the data is dense in places ({level})"
    try:
        with db.scratch(only_on_failure=True):
            return "fpgrowth", reason, _in_kernel(db, space, classes, thresholds, replace(budget))
    except DoesNotFit:
        if asked == "fpgrowth":
            raise SqlminerError(
                "FP-Growth cannot hold this search in half the memory limit. Raise --memory-limit "
                "or the support, or use --engine sql, which spills to disk."
            ) from None
    return "sql", f"{reason}, but too large for FP-Growth's memory", in_sql()


def _in_kernel(
    db: DuckDB, space: Space, classes: Classes, thresholds: Table, budget: Budget
) -> list[Call]:
    from sqlminer.search.fpgrowth import engine

    if not space.shape.anchored or budget.max_size == 1:
        return engine.search(db, space, classes.ranked, None, budget)
    # The anchors, and each one's limit, are level 2 of the SQL engine.
    level, reaching, classes = apriori.Pairs(space, classes.ranked).level(
        classes, thresholds, budget
    )
    pairs = apriori.APRIORI.found(space.shape, level=reaching)
    if budget.max_size == 2:
        return [pairs]
    growing = apriori.APRIORI.growing(
        space.shape, level=level, limits=classes.limits, anchoring=True
    )
    return [pairs, *engine.search(db, space, classes.ranked, growing, budget)]
