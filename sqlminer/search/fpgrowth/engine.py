"""Runs the kernel on all cores: Arrow arrays in from DuckDB, Arrow arrays back."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import log
from sqlminer.search.budget import Budget, DoesNotFit
from sqlminer.search.fpgrowth import expand, kernel
from sqlminer.search.fpgrowth.compiled import Ints, announcing
from sqlminer.search.space import Space

FPGROWTH = Topic("fpgrowth")
_NODE_BYTES = 40  # a node, its weight, and at most four places in the hash table
_ROOM_BYTES = _NODE_BYTES + 72  # and a slot and a link
_FIRST_ROOM = 2**21
_PIECE_ITEMSETS = 120_000
_NONE: Ints = np.zeros(0, np.int64)


def search(
    db: DuckDB, space: Space, order: Table, growing: Rows | None, budget: Budget
) -> list[Call]:
    """Find the itemsets of two or more ranked items or, past anchor pairs, of three or more."""
    log.info("FP-Growth: merging equal baskets")
    # The kernel's memory is not DuckDB's. Its input and its results get a quarter of the limit each.
    memory, threads = db.resources[0] // 4, db.resources[1]
    ranked = _columns(
        db.arrow(FPGROWTH.ranked(space.shape, ranked=order, groups=space.baskets.groups))
    )
    ranks = len(ranked["item_id"])
    kin, anchors = (_starts(_NONE, ranks), _NONE), kernel.Anchors(_NONE, _NONE, _NONE)
    if space.kin:
        pairs = _columns(db.arrow(FPGROWTH.kin(kin=space.kin, ranked=order)))
        kin = _starts(pairs["rank"], ranks), pairs["kin"]
    if growing:
        pairs = _columns(db.arrow(FPGROWTH.anchors(growing=growing, ranked=order)))
        anchors = kernel.Anchors(_starts(pairs["rank"], ranks), pairs["second"], pairs["min_count"])
        ranked["leads"] &= np.diff(anchors.start) > 0
    with announcing(), ThreadPoolExecutor(threads) as pool:
        root, heads = _plant(db, space, order, memory)
        facts = (
            ranked[name] for name in ("count", "weight", "min_count", "min_weight", "position")
        )
        items = kernel.Items._make((heads, *facts, *kin))
        names = expand.Names._make(ranked[name] for name in expand.Names._fields)
        run = _Run(root, items, anchors, names, budget, memory, threads)
        log.info("FP-Growth: searching")
        results = run.mine(pool, np.flatnonzero(ranked["leads"]))
        return list(run.hand_over(db, pool, results, min_size=2 + bool(growing)))


def _columns(table: pa.Table) -> dict[str, Ints]:
    return {name: np.array(table[name], np.int64) for name in table.column_names}


def _starts(sorted_ranks: Ints, ranks: int) -> Ints:
    return np.searchsorted(sorted_ranks, np.arange(ranks + 1)).astype(np.int64)


def _tree(nodes: int) -> tuple[kernel.Tree, Ints]:
    children = np.empty(1 << (2 * nodes).bit_length(), np.int32)
    return kernel.Tree(np.empty((nodes, 4), np.int32), np.empty(nodes, np.int64)), children


def _plant(db: DuckDB, space: Space, ranked: Table, memory: int) -> tuple[kernel.Tree, Ints]:
    with db.scratch():
        parts, nodes = [], 0
        for _, slice in space.occurrences.slices():
            parts.append(db.table(FPGROWTH.baskets(space.shape, slice=slice, ranked=ranked)))
            nodes += db.row(FPGROWTH.volume(merged=parts[-1])).items
            if nodes * _NODE_BYTES > memory or nodes >= 2**30:
                raise DoesNotFit
        baskets = db.arrow(ANY.everything(source=db.union(parts)))
    lists = baskets["chunks"].combine_chunks()
    tree, children = _tree(nodes)
    arrays = lists.offsets, lists.values, baskets["count"], baskets["weight"]
    return tree, kernel.plant(*(np.array(a, np.int64) for a in arrays), tree, children, ranked.rows)


@dataclass
class _Run:
    root: kernel.Tree
    items: kernel.Items
    anchors: kernel.Anchors
    names: expand.Names
    budget: Budget
    memory: int
    threads: int

    def __post_init__(self) -> None:
        self.max_size = self.budget.max_size or 2**31
        self.stop = np.zeros(1, np.int64)
        self.held = 0

    def mine(self, pool: ThreadPoolExecutor, leaders: Ints) -> list[Ints]:
        # Dealing the leaders out in turn gives each share some cheap ones and some dear ones.
        shares = min(len(leaders), 16 * self.threads)
        self.tallies = np.zeros(shares, np.int64)
        try:
            tasks = [
                pool.submit(self._share, leaders[at::shares].copy(), at) for at in range(shares)
            ]
            results = [task.result() for task in tasks]
        finally:
            self.stop[0] = 1
        statuses = [status for status, _ in results]
        if kernel.TOO_MANY in statuses or self.tallies.sum() > self.budget.room:
            stopped = (at for at, (_, links) in enumerate(results) if len(links))
            culprit = max(stopped, key=lambda at: (statuses[at] != kernel.DONE, self.tallies[at]))
            raise self._explain(results[culprit][1])
        if kernel.FULL in statuses:
            raise DoesNotFit
        return [links for _, links in results]

    def _share(self, leaders: Ints, own: int) -> tuple[int, Ints]:
        """Mine some leaders, with more room each time that the kernel fills its arrays."""
        room = _FIRST_ROOM
        while not self.stop[0]:
            most = min((self.memory - self.held) // (_ROOM_BYTES * self.threads), 2**30)
            room = max(1, min(room, most))
            slots, links = np.empty((room, 5), np.int64), np.empty((room, 4), np.int64)
            status, used = kernel.mine(
                self.root, self.items, self.anchors, leaders, self.max_size, self.budget.room,
                kernel.Space(*_tree(room), slots, links), self.tallies, own, self.stop,
            )  # fmt: skip
            if status != kernel.FULL or room >= most:
                if status != kernel.DONE:
                    self.stop[0] = 1
                self.held += links[:used].nbytes
                return status, links[:used].copy()
            room *= 4
        return kernel.STOPPED, _NONE

    def _explain(self, links: Ints) -> Exception:
        """Explain by the itemset that the search had got to."""
        ranks, link = [], (last := np.flatnonzero(links[:, kernel.ITEM] >= 0)[-1])
        while link >= 0:
            item, link = links[link, kernel.ITEM], links[link, kernel.PARENT]
            ranks.append(max(item, ~item))
        return self.budget.shared_items(
            int(links[last, kernel.COUNT]),
            len(ranks),
            self.names.item_id[ranks].tolist(),
            int(self.names.group_id[ranks[0]]),
        )

    def hand_over(
        self, db: DuckDB, pool: ThreadPoolExecutor, results: list[Ints], min_size: int
    ) -> Iterator[Call]:
        """Expand the links in waves that fit the memory; DuckDB stores each but the last."""

        def read(wave: list[tuple[Ints, int, int, Ints]]) -> Table:
            batches = pool.map(lambda piece: self._expand(min_size, *piece), wave)
            return db.register(pa.Table.from_batches(list(batches)))

        wave: list[tuple[Ints, int, int, Ints]] = []
        size = 0
        for links in results:
            totals = expand.extents(links, min_size, self.max_size)
            marks = np.searchsorted(totals[:, 0], np.arange(0, totals[-1, 0], _PIECE_ITEMSETS))
            for start, stop in pairwise(np.unique([*marks, len(links)]).tolist()):
                extent = totals[stop] - totals[start]
                needs = 32 * extent[0] + 4 * extent[1]
                if needs > self.memory or extent[1] >= 2**31:
                    raise DoesNotFit
                if size + needs > self.memory:
                    rows = read(wave)
                    yield ANY.everything(
                        source=db.table(FPGROWTH.found(self.budget.space.shape, kernel_rows=rows))
                    )
                    db.drop(rows)
                    wave, size = [], 0
                wave.append((links, start, stop, extent))
                size += needs
        if wave:
            yield FPGROWTH.found(self.budget.space.shape, kernel_rows=read(wave))

    def _expand(
        self, min_size: int, links: Ints, start: int, stop: int, extent: Ints
    ) -> pa.RecordBatch:
        rows, items = extent.tolist()
        out = expand.Itemsets(
            np.empty(rows, np.int32),
            *(np.empty(rows, np.int64) for _ in range(3)),
            offsets=np.empty(rows + 1, np.int32),
            item_ids=np.empty(items, np.int32),
        )  # type: ignore[misc]
        expand.expand(links, start, stop, self.names, min_size, self.max_size, out)
        columns = out._asdict()
        columns["item_ids"] = pa.ListArray.from_arrays(columns.pop("offsets"), out.item_ids)
        return pa.record_batch(columns)
