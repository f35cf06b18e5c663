"""How many customers stand behind each itemset, and what they buy next."""

from sqlminer.db.base import Database
from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Found

CUSTOMERS = Topic("customers")
# Pairs that are counted at once.
_BATCH_PAIRS = 8_000_000


def numbered(db: Database, baskets: Baskets) -> Table:
    problem = "--customer must be the same on all of a basket's rows. See the baskets {examples}."
    db.check(CUSTOMERS.shared_baskets(baskets=baskets.baskets), problem)
    return db.table(CUSTOMERS.numbered(baskets=baskets.baskets))


def next_purchases(
    db: Database, baskets: Baskets, numbered: Table, found: Found, clock: Clock, options: Options
) -> Rows:
    log.info("Counting next purchases")
    timeline = db.table(
        CUSTOMERS.timeline(numbered=numbered, instant=clock.instant, within=clock.within)
    )
    least_counts = CUSTOMERS.least_counts(groups=baskets.groups, thresholds=found.thresholds)
    held = {
        "occurrences": baskets.occurrences.table,
        "timeline": timeline,
        "excluded": found.excluded,
    }
    occasions, futures = (
        db.table(CUSTOMERS.common(words=db.table(words), least_counts=least_counts))
        for words in (
            CUSTOMERS.occasions(**held),
            CUSTOMERS.futures(**held, consequents=found.consequents),
        )
    )
    pairs = (
        db.live
        and not db.distributed
        and db.row(CUSTOMERS.volume(occasions=occasions, futures=futures)).pairs
    )
    batches = min(int(pairs or 0) // _BATCH_PAIRS + 1, 8)
    parts = [
        db.table(
            CUSTOMERS.followed(
                occasions=occasions, futures=futures, batches=batches > 1 and batches, batch=batch
            )
        )
        for batch in range(batches)
    ]
    if db.live and sum(part.rows for part in parts) > options.max_itemsets:
        raise SqlminerError(
            f"--within would give over {options.max_itemsets:,} rules. Raise the support, or --max-itemsets."
        )
    return CUSTOMERS.next_counts(
        followed=db.union(parts),
        occasions=occasions,
        futures=futures,
        timeline=timeline,
        groups=baskets.groups,
    )
