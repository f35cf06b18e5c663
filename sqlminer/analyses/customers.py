"""--customer: how many customers stand behind each rule."""

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.counts.counter import refuse_too_many_lines
from sqlminer.db.steps import Rows, Topic
from sqlminer.errors import log
from sqlminer.store.stored import Stored

COUNTING, CUSTOMERS = Topic("counting"), Topic("customers")


def count(run: Run) -> Counts:
    refuse_too_many_lines(run.db, run.itemsets, "--customer", run.options)
    log.info("Counting customers")
    wanted = COUNTING.with_rules(frequent=run.itemsets)
    counter, anonymous = run.counter(wanted), CUSTOMERS.anonymous(baskets=run.baskets.baskets)
    return {
        "_customers": counter.distinct(run.buyers),
        "_anonymous_counts": counter.tally(anonymous),
    }


def anonymous_counts(model: Stored) -> Rows | None:
    """By an itemset's `key`, the `count` of its baskets without a customer. Not before format 3."""
    return model.get("_anonymous_counts")


ANALYSIS = Analysis(
    wanted=lambda run: run.options.customer and run.options.max_consequent,
    tables={
        "_customers": "Stored number of customers of each itemset.",
        "_anonymous_counts": "Stored number of its baskets without a customer.",
    },
    count=count,
)
