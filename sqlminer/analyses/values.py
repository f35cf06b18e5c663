"""--value: what each itemset's lines, and its whole baskets, were worth."""

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.counts.counter import refuse_too_many_lines
from sqlminer.errors import log


def count(run: Run) -> Counts:
    refuse_too_many_lines(run.db, run.itemsets, "--value", run.options)
    log.info("Adding up values")
    return {"_values": run.counter(run.itemsets).values()}


ANALYSIS = Analysis(
    wanted=lambda run: run.options.value,
    tables={"_values": "Stored value of each item within each itemset."},
    count=count,
)
