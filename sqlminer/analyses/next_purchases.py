"""--within: what customers buy next, against what their own habits would explain."""

from collections.abc import Iterator
from typing import Any

from sqlminer.analyses.base import Analysis, Run
from sqlminer.counts import long_baskets
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import SqlminerError, counted, log
from sqlminer.options import Options
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

NEXT_PURCHASES = Topic("model/next_purchases")
# Pairs that are counted at once.
_BATCH_PAIRS = 8_000_000
# SQL joins fewer rows than this before Numba has been imported.
_MANY_JOINED = 10_000_000
_BYTES_PER_WORD = 120


def count(run: Run) -> Rows:
    db, baskets, found, options = run.db, run.baskets, run.found, run.options
    log.info("Counting next purchases")
    timeline = db.table(
        NEXT_PURCHASES.timeline(
            numbered=run.buyers, instant=run.clock.instant, within=run.clock.within
        )
    )
    least_counts = NEXT_PURCHASES.least_counts(groups=baskets.groups, thresholds=found.thresholds)
    held = {
        "occurrences": baskets.occurrences.table,
        "timeline": timeline,
        "excluded": found.excluded,
    }
    occasions, futures = (
        db.table(NEXT_PURCHASES.common(words=db.table(words), least_counts=least_counts))
        for words in (
            NEXT_PURCHASES.occasions(**held),
            NEXT_PURCHASES.futures(**held, consequents=found.consequents),
        )
    )
    long_baskets.refuse(
        db, baskets, run.shape, "--within", occasions,
        NEXT_PURCHASES.in_timeline(occurrences=baskets.occurrences.table, timeline=timeline),
        remedy="Or raise the support: items that are too rare do not count.",
    )  # fmt: skip
    had = NEXT_PURCHASES.had(occasions=occasions, groups=baskets.groups)
    habits = NEXT_PURCHASES.habits(futures=futures, timeline=timeline)
    batches = 1
    if isinstance(db, DuckDB) and db.live:
        volume = db.row(NEXT_PURCHASES.volume(occasions=occasions, futures=futures))
        fits = (occasions.rows + futures.rows) * _BYTES_PER_WORD < db.resources[0] // 2
        if volume.joined > _MANY_JOINED and fits and options.engine != "sql":
            return _in_kernel(db, occasions, futures, had, habits, options)
        batches = min(int(volume.pairs or 0) // _BATCH_PAIRS + 1, 8)
    parts = [
        db.table(
            NEXT_PURCHASES.followed(
                occasions=occasions, futures=futures, batches=batches > 1 and batches, batch=batch
            )
        )
        for batch in range(batches)
    ]
    _refuse_too_many(sum(part.rows for part in parts), options)
    return NEXT_PURCHASES.next_counts(followed=db.union(parts), had=had, habits=habits)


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
        a = arrays(NEXT_PURCHASES.by_item(rows=left, columns=columns, in_blocks=in_blocks))
        b = arrays(NEXT_PURCHASES.by_customer(rows=right, value=Column(value), in_blocks=in_blocks))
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


def summary(model: Stored) -> Iterator[str]:
    if not (rows := model.rows(NEXT_PURCHASES.first)):
        yield "No next purchase reaches the thresholds."
        return
    best = rows[0]
    rules = f"{counted(best.rules, 'next-purchase rule')}, in the view next_rules."
    if best.count <= best.expected * (1 + 1e-9):
        yield f"{rules} Customers' own habits explain them all."
    else:
        yield (
            f"{rules} Most beyond habit{model.in_group(best)}: {best.partner_label} follows "
            f"{best.item_label} {best.count:,} times, not {best.expected:,.1f}."
        )


ANALYSIS = Analysis(
    wanted=lambda run: run.options.within,
    tables={"_next_counts": "Stored counts of next purchases."},
    count=lambda run: {"_next_counts": count(run)},
    views=[
        View(
            "next_rules",
            NEXT_PURCHASES.next_rules,
            "One row per item and item that its buyers buy within --within after it.",
            {
                "count": "The occasions that the partner followed.",
                "occasions": "Customers' baskets with the item, after which the data goes on for all of --within.",
                "confidence": "count / occasions.",
                "expected": "The count that those customers' own habits would explain.",
            },
            order="count - expected DESC, item ASC, partner ASC",
            exported=True,
        )
    ],
    summary=summary,
)
