"""Each item's count in each stratum: among the baskets of one size and month."""

from sqlminer.db.base import Database
from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Table
from sqlminer.records import Baskets

STRATA = Topic("strata")


def stratum_counts(db: Database, baskets: Baskets, paired: Table, month: object) -> Rows:
    leaves = STRATA.leaves(items=baskets.items) if baskets.ancestors else None
    if baskets.engine.is_kernel:
        from sqlminer.counts import in_kernel

        return in_kernel.stratum_counts(db, baskets, paired, leaves, month)
    held = baskets.occurrences.table
    held = db.table(STRATA.held(occurrences=held)) if baskets.repeats else held
    strata = STRATA.of_baskets(held=held, leaves=leaves, baskets=baskets.baskets, month=month)
    return STRATA.counts(held=held, strata=db.table(strata))
