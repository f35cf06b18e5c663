"""The counter in the kernel."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pyarrow as pa

from sqlminer.counts.in_sql import ITEMSET, SqlCounter
from sqlminer.db.base import Database
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.encode import flat
from sqlminer.kernel import strata
from sqlminer.kernel import tally as kernel
from sqlminer.kernel.compiled import Ints
from sqlminer.kernel.flat import NONE, units_of
from sqlminer.kernel.matching import Cells, Wanted
from sqlminer.kernel.waves import Layout
from sqlminer.records import Baskets

FPGROWTH, COUNTING = Topic("fpgrowth"), Topic("counting")


@dataclass(frozen=True)
class _Question:
    layout: Layout
    wanted: Wanted
    #: The itemsets' columns, and their items' ids, in the order of `wanted`.
    columns: dict[str, Ints]
    item_ids: Ints


class KernelCounter(SqlCounter):
    def tally(self, cells: Rows | None = None, in_all_groups: bool = False) -> Table:
        asked, (numbers, cell_of) = self._ask(in_all_groups=in_all_groups), self._number(cells)
        weights = flat.weights(self.db, self.baskets.baskets, self.shape)
        found = kernel.counts(asked.layout, asked.wanted, Cells(cell_of, numbers.rows, weights))
        keys = asked.columns["key"][found[:, 0]]
        rows = self.db.register(
            pa.table([keys, *found.T[1:]], ["key", "number", "count", "weight"])
        )
        return self.db.table(FPGROWTH.tallies(self.shape, kernel_rows=rows, cell_numbers=numbers))

    def tally_in_windows(self, granules: Table | None) -> Rows:
        asked = self._ask("first", "last")
        by_granule = COUNTING.cells(baskets=self.baskets.baskets, cell=Column("granule"))
        numbers, cell_of = self._number(by_granule)
        in_order = np.sort(flat.arrays(self.db, ANY.everything(source=numbers))["cell"])
        windows = asked.wanted._replace(
            firsts=np.searchsorted(in_order, asked.columns["first"]),
            lasts=np.searchsorted(in_order, asked.columns["last"], "right") - 1,
        )
        found = kernel.counts(asked.layout, windows, Cells(cell_of, numbers.rows, NONE))
        columns = {name: asked.columns[name][found[:, 0]] for name in ("key", "first", "last")}
        return self.db.register(pa.table(columns | {"count": found[:, 2]}))

    def values(self) -> Rows:
        baskets, scale = self.baskets.baskets, self.baskets.occurrences.scale
        if not (baskets and scale):  # the kernel adds up whole numbers only
            return super().values()
        asked = self._ask(valued=True)
        worth = flat.by_basket(self.db, baskets, FPGROWTH.scaled_value(scale=scale), baskets.rows)
        wholes, parts = kernel.values(asked.layout, asked.wanted, Cells(NONE, 1, worth))
        sizes = np.diff(asked.wanted.ends)
        columns = {
            "key": asked.columns["key"].repeat(sizes),
            "item_id": asked.item_ids.astype("i4"),
            "value": parts,
            "basket_value": wholes.repeat(sizes),
        }
        return FPGROWTH.values(kernel_rows=self.db.register(pa.table(columns)), scale=scale)

    def distinct(self, cells: Table) -> Rows:
        asked, cell_of = self._ask(), flat.by_basket(self.db, cells, Column("cell"), cells.rows)
        found = kernel.distinct(asked.layout, asked.wanted, Cells(NONE, 1, cell_of))
        return self.db.register(pa.table({"key": asked.columns["key"], "customers": found}))

    def _number(self, cells: Rows | None) -> tuple[Table, Ints]:
        """The cells with their numbers, and each basket's."""
        db, baskets = self.db, self.baskets.baskets
        numbers = db.table(FPGROWTH.cell_numbers(cells=cells or COUNTING.one_cell()))
        if cells is None or baskets is None:
            return numbers, NONE
        numbered = FPGROWTH.numbered_cells(cells=cells, cell_numbers=numbers)
        return numbers, flat.by_basket(db, numbered, Column("number"), baskets.rows, missing=-1)

    def _ask(self, *more: str, in_all_groups: bool = False, valued: bool = False) -> _Question:
        """Labels the wanted items, the commonest first, so that each itemset's rarest leads it."""
        db, baskets = self.db, self.baskets
        asked = ANY.project(source=self.wanted, columns=(*ITEMSET, *map(Column, more)))
        rows = cast(DuckDB, db).arrow(asked)
        lists = rows["item_ids"].combine_chunks()
        sizes, item_ids = (
            np.array(lists.value_lengths(), np.int64),
            np.array(lists.flatten(), np.int64),
        )
        columns = {
            name: np.array(rows[name], np.int64) for name in rows.column_names if name != "item_ids"
        }
        known = flat.arrays(db, FPGROWTH.units(item_counts=baskets.item_counts))
        if in_all_groups:
            members, kinds = item_ids, known["unit"] & 0xFFFFFFFF
        else:
            members, kinds = (
                units_of(columns["group_id"].repeat(sizes), item_ids),
                known["unit"],
            )

        distinct, member_at = np.unique(members, return_inverse=True)
        used = np.isin(kinds, distinct)
        unit_at = np.searchsorted(distinct, kinds[used])
        counts = np.bincount(unit_at, known["count"][used], len(distinct)).astype(np.int64)
        by_count = np.argsort(-counts, kind="stable")
        label_of = np.argsort(by_count) + 1
        labels, starts = label_of[member_at], sizes.cumsum() - sizes
        order = np.argsort(np.maximum.reduceat(labels, starts)) if len(sizes) else NONE
        in_turn = np.argsort(np.argsort(order).repeat(sizes) << 32 | labels)
        layout = Layout(
            baskets.flat(), known["unit"][used], label_of[unit_at], np.append(0, counts[by_count]),
            keyed=baskets.baskets is not None, valued=valued,
        )  # fmt: skip
        itemsets = Wanted(np.append(0, sizes[order].cumsum()), labels[in_turn], NONE, NONE)
        return _Question(
            layout, itemsets, {name: c[order] for name, c in columns.items()}, item_ids[in_turn]
        )


def stratum_counts(
    db: Database, baskets: Baskets, items: Rows, leaves: Call | None, month: object
) -> Rows:
    sizing, wanted = np.full((2, baskets.items.rows + 1), [[leaves is None], [False]])
    sizing[flat.arrays(db, leaves)["item_id"] if leaves else NONE], sizing[0] = True, False
    wanted[flat.arrays(db, ANY.project(source=items, columns=Column("item_id")))["item_id"]] = True
    months = (
        flat.by_basket(db, baskets.baskets, month, baskets.baskets.rows)
        if baskets.baskets and month
        else NONE
    )
    parts = baskets.flat().map(lambda slice: strata.counts(slice, sizing, wanted, months))
    rows = np.concatenate([np.empty((0, 3), np.int64), *parts])
    return FPGROWTH.by_item(
        kernel_rows=db.register(pa.table([*rows.T], ["unit", "stratum", "count"]))
    )
