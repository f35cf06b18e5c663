"""--partners: weights for recommending: the kernel adds up all pairs, and solves for each group."""

from collections.abc import Iterator
from itertools import pairwise
from math import isqrt
from typing import Any

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.counts import long_baskets
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import counted, log
from sqlminer.store.views import View

PARTNERS = Topic("model/partners")
_MOST_ADDED = 20_000_000_000
# What the solver needs, with DuckDB beside it, for the square of a basket's size.
_BYTES_PER_CELL = 64


def count(run: Run) -> Counts:
    db, baskets, shape, most = run.db, run.baskets, run.shape, run.options.partners or 0
    longest, remedy = long_baskets.MOST_ITEMS, ""
    if (fitting := isqrt(db.memory() // _BYTES_PER_CELL)) < longest:
        longest, remedy = fitting, "Or raise --memory-limit."
    long_baskets.refuse(db, baskets, shape, "--partners", most=longest, remedy=remedy)
    log.info("Weighing partners")
    lists = db.table(PARTNERS.baskets(shape, occurrences=baskets.occurrences.table))
    problem = f"--partners would add up {{examples}} pairs, over {_MOST_ADDED:,}. Leave out the longest baskets, or take a sample."
    db.check(PARTNERS.volume(baskets=lists, most=_MOST_ADDED), problem)
    weights: Rows
    if isinstance(db, DuckDB) and db.live and lists.rows:
        import pyarrow as pa

        names = ["group_id", "item_id", "partner_id", "weight"]
        schema = pa.schema(zip(names, [pa.int32()] * 3 + [pa.float64()], strict=True))
        weights = db.register(
            pa.Table.from_batches(
                (pa.record_batch(part, schema) for part in _solved(db, lists, most)), schema
            )
        )
    else:
        gram = db.table(PARTNERS.gram(baskets=lists))
        weights = PARTNERS.normalised(both_ways=PARTNERS.both_ways(gram=gram))
    return {"_partners": PARTNERS.strongest(weights=weights, most=most)}


def _solved(db: DuckDB, lists: Table, most: int) -> Iterator[list[Any]]:
    import numpy as np

    from sqlminer.kernel import ease, gram
    from sqlminer.kernel.resources import Resources
    from sqlminer.kernel.scoring import Lists

    resources = Resources(*db.share_with_kernel())
    baskets = db.arrow(PARTNERS.in_order(baskets=lists))
    db.drop(lists)
    groups = np.array(baskets["group_id"])
    for first, last in pairwise([0, *np.flatnonzero(np.diff(groups)) + 1, len(groups)]):
        group = baskets[first:last]
        held = group["items"].combine_chunks()
        starts, item_ids = np.array(held.offsets, np.int64), np.asarray(held.flatten())
        ids = np.unique(item_ids)
        numbered = Lists(starts - starts[0], np.searchsorted(ids, item_ids).astype(np.int32))
        upper, counts = gram.upper_half(numbered, np.array(group["units"]), len(ids))
        for items, partners, found in ease.solve(upper, counts, most, resources):
            yield [np.full(len(items), groups[first]), ids[items], ids[partners], found]


ANALYSIS = Analysis(
    wanted=lambda run: run.options.partners,
    tables={"_partners": "Stored weights of partners."},
    count=count,
    views=[
        View(
            "partners",
            PARTNERS.partners,
            "One row per item and partner, with a weight for recommending.",
            {"weight": "What the item, in a basket, adds to the partner's score; may be negative."},
            exported=True,
        )
    ],
    summary=lambda model: [
        f"{counted(model.db.count(model['partners']), 'weight')} for recommending, in the view partners."
    ],
)
