"""One search: set the thresholds, run an engine, keep what is frequent."""

from dataclasses import dataclass

from sqlminer.db.base import Database
from sqlminer.mining import apriori, measures, top
from sqlminer.mining.budget import Budget
from sqlminer.mining.measures import Measure
from sqlminer.options import Options


@dataclass(frozen=True)
class Engine:
    name: str
    reason: str


def search(db: Database, measure: Measure, options: Options) -> Engine:
    """Make `frequent`."""
    measures.set_thresholds(db, measure, options)
    singles = db.view("measures/singles")
    budget = Budget(options.max_itemsets, options.max_size)
    if k := measures.top_of(options):
        levels = top.find_threshold(db, measure, options, k)
        frequent = measures.judge(db, measure, db.union("found", [singles, *levels]))
        if frequent.rows > budget.limit:
            raise budget.refusal(f"the top {k:,} come with {frequent.rows:,} in all", "Lower --top")
        return Engine("sql", "it finds the top itemsets level by level")

    singles = measures.judge(db, measure, singles)
    budget.spend(singles.rows, 1)
    measures.rank_items(db, measure)
    parts = [singles]
    if levels := list(apriori.levels(db, budget)):
        parts.append(db.view("apriori/found", level=db.union("levels", levels)))
    db.union("frequent", parts)
    return Engine("sql", "as asked" if options.engine == "sql" else "the data is sparse")
