"""Finds the threshold that gives the top K itemsets, by raising it after every level."""

from math import ceil, sqrt

from sqlminer.db.base import Database
from sqlminer.db.templates import Table
from sqlminer.mining import apriori, measures
from sqlminer.mining.budget import Budget
from sqlminer.mining.measures import Measure
from sqlminer.options import Options


def find_threshold(db: Database, measure: Measure, options: Options, top: int) -> list[Table]:
    """Set `thresholds`. Returns the levels searched: every frequent itemset that occurs twice."""
    given = db.names["thresholds"]
    db.bind(top=top)
    db.table("top/start", "thresholds")
    # The pairs of the commonest items give a first threshold cheaply. There are over 12 K
    # of them, so that too many ties show here, before all pairs are counted.
    commonest = ceil(sqrt(25 * top)) + 1
    if not db.live or db.names["item_counts"].rows > commonest:
        _climb(db, measure, options, 2, commonest)
    levels = _climb(db, measure, options, options.max_size, None)
    db.table("top/settle", "thresholds", given=given)
    return levels


def _climb(
    db: Database, measure: Measure, options: Options, max_size: int | None, commonest: int | None
) -> list[Table]:
    measures.rank_items(db, measure, commonest)
    db.bind(best=None)
    # Most of what a level finds is dropped when the threshold rises, so it is not held against
    # a low --max-itemsets; the result is.
    budget = Budget(db, max(options.max_itemsets, Options.max_itemsets), max_size, foresees=False)
    levels = []
    for level in apriori.levels(db, budget):
        levels.append(db.view("apriori/found", level=level))
        measures.score(db, measure, levels[-1])
        db.table("top/best")
        db.table("top/raise", "thresholds")
        measures.set_limits(db)
    return levels
