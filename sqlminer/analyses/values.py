"""--value: what each itemset's lines, and its whole baskets, were worth."""

from sqlminer.analyses.base import Analysis, Run
from sqlminer.counts.counter import refuse_too_many_lines
from sqlminer.db.steps import ANY
from sqlminer.db.values import Table
from sqlminer.errors import log


def of_itemsets(run: Run) -> Table:
    refuse_too_many_lines(run.db, run.itemsets, "--value", run.options)
    log.info("Adding up values")
    return run.db.gather(ANY.everything(source=run.counter(run.itemsets).values()))


ANALYSIS = Analysis(
    wanted=lambda run: run.options.value,
    tables={"_values": "Stored value of each item within each itemset."},
    count=lambda run: {"_values": run.once(of_itemsets)},
)
