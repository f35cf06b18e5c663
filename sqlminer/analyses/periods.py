"""--period: each rule in each month, weekday or other period."""

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.counts.counter import cells
from sqlminer.db.steps import Topic
from sqlminer.errors import log
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

PERIODS, COUNTING = Topic("model/periods"), Topic("counting")


def count(run: Run, model: Stored) -> Counts:
    log.info("Counting the rules by period")
    periods = cells(run.baskets, run.clock.period)
    return {
        "_periods": COUNTING.cell_sizes(cells=periods),
        "_period_counts": run.counter(run.parts_of(model["rules"])).tally(periods),
    }


ANALYSIS = Analysis(
    wanted=lambda run: run.options.period,
    tables={
        "_periods": "Stored size of each period.",
        "_period_counts": "Stored counts by period.",
    },
    count_from_model=count,
    views=[
        View(
            "rule_periods",
            PERIODS.rule_periods,
            "One row per rule and period that has baskets, zeros included.",
            {"period": "The period's first day, or its number in the day, week or year."},
            exported=True,
        )
    ],
)
