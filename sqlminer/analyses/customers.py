"""--customer: how many customers stand behind each rule."""

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.counts.counter import refuse_too_many_lines
from sqlminer.db.steps import Topic
from sqlminer.errors import log

COUNTING = Topic("counting")


def count(run: Run) -> Counts:
    refuse_too_many_lines(run.db, run.itemsets, "--customer", run.options)
    log.info("Counting customers")
    wanted = COUNTING.with_rules(frequent=run.itemsets)
    return {"_customers": run.counter(wanted).distinct(run.buyers)}


ANALYSIS = Analysis(
    wanted=lambda run: run.options.customer and run.options.max_consequent,
    tables={"_customers": "Stored number of customers of each itemset."},
    count=count,
)
