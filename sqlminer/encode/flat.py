"""Hands the occurrences to the kernel, and takes back the items' counts."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import ceil
from typing import TypeVar, cast

import numpy as np
import pyarrow as pa

from sqlminer.db.base import Database
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.kernel import flat
from sqlminer.kernel.compiled import Ints
from sqlminer.kernel.resources import Resources
from sqlminer.records import Occurrences, Shape

FPGROWTH = Topic("fpgrowth")
S = TypeVar("S")
# Each batch is cut into a piece per slice, so more slices than this cost more than they save.
_MOST_SLICES = 256
# At its peak, while a slice is made.
_BYTES_PER_ROW = 64


def add(
    db: Database,
    occurrences: Occurrences,
    baskets: Table | None,
    shape: Shape,
    lay_out: Callable[[flat.Runs], S],
) -> flat.Flat[S]:
    """The occurrences in the kernel's arrays."""
    duck, rows = cast(DuckDB, db), occurrences.table.rows
    resources = Resources(*duck.share_with_kernel())
    text_keys = db.columns(occurrences.table)["basket_id"] == "VARCHAR"
    most_rows = resources.memory // (2 * resources.threads * _BYTES_PER_ROW)
    slices = max(
        min(ceil(rows / flat.SLICE_ROWS), _MOST_SLICES), ceil(rows / most_rows), db.slices(1)
    )
    slices = max(slices, min(resources.threads, rows // 50_000))
    run = 1 + baskets.rows // (8 * slices) if baskets else None
    batches = duck.batches(
        FPGROWTH.rows(
            shape,
            occurrences=occurrences.table,
            text_keys=text_keys,
            run=run,
            scale=occurrences.scale,
        ),
        rows=max(1000, min(most_rows, max(flat.SLICE_ROWS // 2, 20_000 * slices))),
        streamed=rows * (48 if text_keys else 24) > resources.memory // 4,
    )
    return flat.flatten(batches, slices, resources, lay_out)


def arrays(db: Database, rows: Call) -> dict[str, Ints]:
    table = cast(DuckDB, db).arrow(rows)
    return {name: np.array(table[name], np.int64) for name in table.column_names}


def by_basket(db: Database, baskets: Rows, number: object, size: int, missing: int = 0) -> Ints:
    """One number about some of the `size` baskets, by id."""
    found = arrays(db, FPGROWTH.by_basket(baskets=baskets, number=number))
    numbers = np.full(size + 1, missing, np.int64)
    numbers[found["basket_id"]] = found["number"]
    return numbers


def weights(db: Database, baskets: Table | None, shape: Shape) -> Ints:
    if baskets and shape.sums_weights:
        return by_basket(db, baskets, Column("weight"), baskets.rows)
    return flat.NONE


def slice_counts(
    db: Database, held: flat.Flat[flat.Slice], baskets: Table | None, shape: Shape
) -> Iterator[Table]:
    weight_of = weights(db, baskets, shape)
    names = ("unit", "count", "line_count", "weight")
    schema = pa.schema((name, pa.int64()) for name in (names if shape.sums_weights else names[:3]))

    def count(slice: flat.Slice) -> pa.RecordBatch:
        columns = [slice.units, counts := np.diff(slice.ends), counts]
        if shape.sums_weights:
            each = weight_of[slice.keys][slice.baskets[: slice.ends[-1]]]
            columns.append(np.add.reduceat(each, slice.ends[:-1]))
        return pa.record_batch(columns, schema)

    batches = held.map(count)
    for _ in range(0, len(held.slices) or 1, 32):
        rows = db.register(pa.Table.from_batches(islice(batches, 32), schema))
        yield db.table(FPGROWTH.by_item(kernel_rows=rows))
        db.drop(rows)
