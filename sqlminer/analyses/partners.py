"""--partners: weights for recommending: DuckDB adds up all pairs, and NumPy solves for each group."""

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
    gram = db.table(PARTNERS.gram(baskets=lists))
    weights: Rows = PARTNERS.normalised(both_ways=PARTNERS.both_ways(gram=gram))
    if isinstance(db, DuckDB) and db.live and gram.rows:
        import pyarrow as pa

        names = ["group_id", "item_id", "partner_id", "weight"]
        schema = pa.schema(zip(names, [pa.int32()] * 3 + [pa.float64()], strict=True))
        weights = db.register(
            pa.Table.from_batches(
                (pa.record_batch(part, schema) for part in _solved(db, gram, most)), schema
            )
        )
    return {"_partners": PARTNERS.strongest(weights=weights, most=most)}


def _solved(db: DuckDB, gram: Table, most: int) -> Iterator[list[Any]]:
    import numpy as np

    from sqlminer.kernel import ease
    from sqlminer.kernel.resources import Resources

    resources = Resources(*db.share_with_kernel())
    # Filled as the rows stream in, since they may be most of the memory that a run takes.
    columns: list[Any] = [np.empty(gram.rows, type) for type in ("i4", "i4", "i4", "i4", "f8")]
    at = 0
    for batch in db.batches(PARTNERS.in_order(gram=gram), 2**20, streamed=True):
        for column, part in zip(columns, batch, strict=True):
            column[at : at + len(batch)] = part
        at += len(batch)
    db.drop(gram)
    groups = columns[0]
    for first, last in pairwise([0, *np.flatnonzero(groups[1:] != groups[:-1]) + 1, len(groups)]):
        _, a, b, counts, weights = (column[first:last] for column in columns)
        diagonal = np.flatnonzero(a == b)
        ids, places = a[diagonal], np.zeros(a[-1] + 1, np.int32)
        places[ids] = np.arange(len(ids))
        upper = ease.Matrix(np.append(diagonal, len(a)), places[b], weights)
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
