"""One search: set the thresholds, choose and run an engine, keep what is frequent."""

from dataclasses import dataclass, replace

from sqlminer.db.base import Database
from sqlminer.db.duck import DuckDB
from sqlminer.db.templates import Table
from sqlminer.errors import SqlminerError
from sqlminer.mining import apriori, constraints, measures, top
from sqlminer.mining.budget import Budget, DoesNotFit
from sqlminer.mining.measures import Measure
from sqlminer.options import Options

# Data is dense if an average row's item is in this share of the baskets.
_DENSE = 0.2
# Below this many rows, SQL is done before Numba has been imported, unless a level proves large.
_FEW_ROWS = 50_000
# A level is large if it joins more words than this, and more than ten for each row.
_MANY_WORDS = 10_000_000


@dataclass(frozen=True)
class Engine:
    name: str
    reason: str


def find_frequent(db: Database, measure: Measure, options: Options) -> Engine:
    """Make `frequent`."""
    measures.set_thresholds(db, measure, options)
    constraints.name_items(db, options)
    with constraints.narrowed(db, options):
        return _search(db, measure, options)


def _search(db: Database, measure: Measure, options: Options) -> Engine:
    singles = db.view("measures/singles")
    budget = Budget(db, options.max_itemsets, options.max_size)
    if k := options.top_k:
        levels = top.find_threshold(db, measure, options, k)
        # Under other measures, an itemset that occurs once may reach the threshold found.
        if measure.plain and options.engine != "fpgrowth":
            budget.spend(measures.judge(db, measure, db.union("found", [singles, *levels])), None)
            return Engine("sql", "it finds the top itemsets level by level")

    frequent_singles = measures.judge(db, measure, singles)
    budget.spend(frequent_singles, 1)
    measures.rank_items(db, measure)
    engine, larger = _run_engine(db, options.engine, budget)
    if measure.plain and not options.constrained:
        db.union("frequent", [frequent_singles, *larger])
    else:
        measures.judge(db, measure, db.union("found", [singles, *larger]))
    return engine


def _run_engine(db: Database, asked: str, budget: Budget) -> tuple[Engine, list[Table]]:
    if asked == "sql" or not isinstance(db, DuckDB):
        reason = "as asked" if asked == "sql" else "the only one outside DuckDB"
        return Engine("sql", reason), _sql(db, budget)
    reason = "as asked"
    if asked == "auto":
        data = db.row("measures/density")
        share = f"a typical row's item is in {data.density or 0:.0%} of the baskets"
        reason = f"the data is dense ({share})"
        if data.volume < _FEW_ROWS or data.density < _DENSE:
            patience = max(_MANY_WORDS, 10 * data.volume)
            reason = (
                "the data is small" if data.volume < _FEW_ROWS else f"the data is sparse ({share})"
            )
            try:
                with db.scratch(only_on_failure=True):
                    return Engine("sql", reason), _sql(db, replace(budget), patience)
            except apriori.LargeLevel as level:
                reason = f"the data is dense in places ({level})"
    try:
        with db.scratch(only_on_failure=True):
            return Engine("fpgrowth", reason), _fpgrowth(db, replace(budget))
    except DoesNotFit:
        if asked == "fpgrowth":
            raise SqlminerError(
                "FP-Growth cannot hold this search in half the memory limit. Raise --memory-limit "
                "or the support, or use --engine sql, which spills to disk."
            ) from None
    return Engine("sql", f"{reason}, but too large for FP-Growth's memory"), _sql(db, budget)


def _sql(db: Database, budget: Budget, patience: int | None = None) -> list[Table]:
    levels = list(apriori.levels(db, budget, patience))
    return [db.view("apriori/found", level=db.union("levels", levels))] if levels else []


def _fpgrowth(db: DuckDB, budget: Budget) -> list[Table]:
    from sqlminer.mining.fpgrowth import engine

    if not db.names["anchored"]:
        return engine.search(db, budget, anchored=False)
    # The anchors, and each one's limit, are level 2 of the SQL engine.
    pairs = _sql(db, replace(budget, max_size=min(budget.max_size or 2, 2)))
    if budget.max_size in (1, 2):
        return pairs
    budget.spend(db.names["reaching"], 2)
    db.table("apriori/growing", anchoring=True)
    return [*pairs, *engine.search(db, budget, anchored=True)]
