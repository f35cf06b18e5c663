"""--substitutes: items that the same customers buy, but on different trips."""

from collections.abc import Iterator
from typing import cast

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import counted, log
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

SUBSTITUTES = Topic("model/substitutes")
_MOST_ITEMS, _LEAST_BASKETS = 5000, 20


def count(run: Run) -> Counts:
    log.info("Looking for substitutes")
    db = run.db
    tested = db.table(
        SUBSTITUTES.tested(
            item_counts=run.baskets.item_counts,
            excluded=run.found.excluded,
            least=_LEAST_BASKETS,
            most=_MOST_ITEMS,
            significance=run.options.significance,
        )
    )
    strata = run.strata.by(SUBSTITUTES.quarter(month=run.clock.month))
    trips = db.table(SUBSTITUTES.trips(buyers=run.buyers, strata=strata))
    lines = db.table(SUBSTITUTES.lines(held=run.strata.held, trips=trips, tested=tested))
    found = _in_kernel(cast(DuckDB, db), lines, tested, trips.rows)
    return {"_substitutes": SUBSTITUTES.stored(kernel_rows=found, tested=tested)}


def _in_kernel(db: DuckDB, lines: Table, tested: Table, trips: int) -> Table:
    import numpy as np
    import pyarrow as pa

    from sqlminer.encode.flat import arrays
    from sqlminer.kernel import avoiding

    items = db.arrow(ANY.in_order(source=tested, columns=Column("label")))
    groups, bounds = np.array(items["group_id"]), np.array(items["bound"])
    # Whole units, as large as will fit, add up the same in any order.
    unit = 2 ** (61 - trips.bit_length())
    strata = avoiding.cells(arrays(db, SUBSTITUTES.by_stratum(lines=lines)), tested.rows, unit)
    baskets, customers = (
        avoiding.cells(arrays(db, SUBSTITUTES.by_cell(lines=lines, cell=Column(id))), tested.rows)
        for id in ("basket_id", "customer_id")
    )
    rows = [*avoiding.pairs(strata, baskets, customers, unit, groups.searchsorted(groups), bounds)]
    types = {"earlier": "i8", "later": "i8", "count": "i8", "expected": "f8", "customers": "i8"}
    found = np.array(rows, list(types.items()))
    return db.register(pa.table({name: found[name] for name in types}))


def summary(model: Stored) -> Iterator[str]:
    if not (rows := model.rows(SUBSTITUTES.first, rows=model["substitutes"])):
        yield "No two items stand out as substitutes."
        return
    best = rows[0]
    yield (
        f"{counted(vars(best)['all pairs'], 'pair')} of substitutes, in the view substitutes. The first{model.in_group(best)}: "
        f"{best.item_label} and {best.partner_label}, together in {counted(best.count, 'basket')}, not {best.expected:,.1f}."
    )


ANALYSIS = Analysis(
    wanted=lambda run: run.options.substitutes,
    tables={"_substitutes": "Stored counts of the substitutes."},
    count=count,
    views=[
        View(
            "substitutes",
            SUBSTITUTES.substitutes,
            "One row per pair that the same customers buy, but on different trips.",
            {
                "rank": "The pair's place by surprise, in its group; 1 is best.",
                "partner": "The other item, which sorts after it.",
                "count": "Customers' baskets that hold both.",
                "expected": "The count that each customer's own purchases, by basket size and quarter, would explain.",
                "customers": "The customers who bought both, on any trips.",
            },
            order="rank ASC, expected DESC, item ASC, partner ASC",
            exported=True,
        )
    ],
    summary=summary,
)
