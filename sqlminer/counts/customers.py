"""How many customers stand behind each itemset, and what they buy next."""

from typing import Any

from sqlminer.counts import long_baskets
from sqlminer.db.base import Database
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Found, Shape

CUSTOMERS = Topic("customers")
# Pairs that are counted at once.
_BATCH_PAIRS = 8_000_000
# SQL joins fewer rows than this before Numba has been imported.
_MANY_JOINED = 10_000_000
_BYTES_PER_WORD = 120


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
    long_baskets.refuse(
        db, baskets, Shape.of(options, db.distributed), "--within", occasions,
        CUSTOMERS.in_timeline(occurrences=baskets.occurrences.table, timeline=timeline),
        remedy="Or raise the support: items that are too rare do not count.",
    )  # fmt: skip
    had = CUSTOMERS.had(occasions=occasions, groups=baskets.groups)
    habits = CUSTOMERS.habits(futures=futures, timeline=timeline)
    batches = 1
    if isinstance(db, DuckDB) and db.live:
        volume = db.row(CUSTOMERS.volume(occasions=occasions, futures=futures))
        fits = (occasions.rows + futures.rows) * _BYTES_PER_WORD < db.resources[0] // 2
        if volume.joined > _MANY_JOINED and fits and options.engine != "sql":
            return _in_kernel(db, occasions, futures, had, habits, options)
        batches = min(int(volume.pairs or 0) // _BATCH_PAIRS + 1, 8)
    parts = [
        db.table(
            CUSTOMERS.followed(
                occasions=occasions, futures=futures, batches=batches > 1 and batches, batch=batch
            )
        )
        for batch in range(batches)
    ]
    if db.live:
        _refuse_too_many(sum(part.rows for part in parts), options)
    return CUSTOMERS.next_counts(followed=db.union(parts), had=had, habits=habits)


def _refuse_too_many(rules: int, options: Options) -> None:
    if rules > options.max_itemsets:
        raise SqlminerError(
            f"--within would give over {options.max_itemsets:,} rules. Raise the support, or --max-itemsets."
        )


def _in_kernel(
    db: DuckDB, occasions: Table, futures: Table, had: Rows, habits: Rows, options: Options
) -> Rows:
    import numpy as np
    import pyarrow as pa

    from sqlminer.kernel import following

    def arrays(rows: Call) -> dict[str, Any]:
        table = db.arrow(rows)
        return {name: np.array(table[name]) for name in table.column_names}

    def join(
        left: Rows, names: list[str], right: Rows, value: str, in_blocks: bool
    ) -> tuple[following.Join, dict[str, Any]]:
        """The join, and each item's first row."""
        columns = tuple(map(Column, names))
        a = arrays(CUSTOMERS.by_item(rows=left, columns=columns, in_blocks=in_blocks))
        b = arrays(CUSTOMERS.by_customer(rows=right, value=Column(value), in_blocks=in_blocks))
        starts = np.flatnonzero(np.diff(a["item"], prepend=-1, append=-1))
        firsts, ends = b["at"].searchsorted(a["at"]), b["at"].searchsorted(a["at"], "right")
        joined = following.Join(starts, a[names[0]], firsts, ends, b["item_id"], b["value"])
        return joined, {name: column[starts[:-1]] for name, column in a.items()}

    words, _ = join(occasions, ["word"], futures, "word", True)
    shares, items = join(had, ["occasions", "total", "min_count", "unit"], habits, "share", False)
    found, rules = [], 0
    for part in following.rules(words, shares, items["min_count"], items["unit"]):
        found.append(part)
        _refuse_too_many(rules := rules + len(part[0]), options)
    sizes = [len(part[0]) for part in found]
    partners, counts, expected = map(np.concatenate, zip(*found, strict=True))
    columns = {
        "group_id": (items["item"] >> 32).astype("i4").repeat(sizes),
        "item_id": (items["item"] & 0xFFFFFFFF).astype("i4").repeat(sizes),
        "partner_id": partners.astype("i4"),
        "count": counts,
        "occasions": items["total"].repeat(sizes),
        "expected": expected,
    }
    return ANY.everything(source=db.register(pa.table(columns)))
