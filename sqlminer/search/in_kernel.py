"""One search in the kernel: the ranked items in as arrays, the itemsets back as Arrow."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import cast

import numpy as np
import pyarrow as pa

from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.encode import flat
from sqlminer.errors import log
from sqlminer.kernel import closed, expand, valuable, workers
from sqlminer.kernel import search as plain
from sqlminer.kernel.compiled import Ints
from sqlminer.kernel.flat import NONE
from sqlminer.kernel.resources import Resources
from sqlminer.kernel.search import Items, Question
from sqlminer.kernel.waves import Layout, Wave
from sqlminer.search.budget import Budget
from sqlminer.search.space import Classes, Space

FPGROWTH = Topic("fpgrowth")
# The patience of a search by value.
_LINES_PER_ITEMSET, _PASSES = 100, 50


class Kernel:
    """The arrays are by label: an item's position, from 1."""

    def __init__(self, space: Space, classes: Classes, keep: str = "all") -> None:
        self.space, self.ranked = space, classes.ranked
        self.keep, self.scale = keep, space.occurrences.scale if space.shape.by_value else None
        self.method = closed if keep != "all" else valuable if self.scale else plain
        self.weights = flat.weights(space.db, space.baskets.baskets, space.shape)
        self.items: Ints | None = None
        if space.named:
            names = cast(DuckDB, space.db).arrow(FPGROWTH.items(items=space.baskets.items))["item"]
            self.items = np.append(np.array(names[:1]), np.array(names))  # ids start at 1
        self.anchors: tuple[Ints, ...] = (NONE, NONE, NONE)
        self.clashes = np.zeros(self.ranked.rows + 2, np.int64), NONE
        if space.baskets.clashes:
            self.clashes = self._lists(
                FPGROWTH.clashes(clashes=space.baskets.clashes, ranked=self.ranked)
            )  # type: ignore[assignment]
        self.limit(classes)
        about = self.about
        self.group_ids, starts = np.unique(about["group_id"][1:], return_index=True)
        self.label_starts = np.append(starts + 1, len(about["unit"]))
        about["group"] = np.searchsorted(self.group_ids, about["group_id"])
        self.floors = np.minimum.reduceat(about["min_count"][1:], starts) if len(starts) else NONE
        self.whole_wave: Wave | None = None
        self.patience = NONE

    @cached_property
    def resources(self) -> Resources:
        return self.space.flat().resources

    @cached_property
    def layout(self) -> Layout:
        space, about = self.space, self.about
        by_unit, counts = np.argsort(about["unit"][1:]) + 1, about["count"]
        density = (counts / about["baskets"].clip(1)) @ counts / max(1, counts.sum())
        return Layout(
            space.flat(), about["unit"][by_unit], by_unit, counts,
            whole=self.keep != "all" or not np.array_equal(about["rank"], about["position"]),
            valued=bool(self.scale), keyed=space.shape.sums_weights, merging=density > 0.4 and not space.shape.sums_weights,
        )  # fmt: skip

    def limit(self, classes: Classes) -> None:
        space = self.space
        rows = FPGROWTH.ranked(
            space.shape, ranked=self.ranked, groups=space.baskets.groups, limits=classes.limits
        )
        columns = flat.arrays(space.db, rows)
        order = np.argsort(columns["position"])
        by_label = {name: np.append(0, column[order]) for name, column in columns.items()}
        self.about: dict[str, Ints] = getattr(self, "about", {}) | by_label

    def anchor(self, growing: Rows) -> None:
        self.anchors = self._lists(FPGROWTH.anchors(growing=growing, ranked=self.ranked))

    def find(
        self, budget: Budget, min_size: int, max_size: int | None = None, k: int = 0, first: int = 0
    ) -> Call:
        log.info("FP-Growth: searching")
        about, floors = self.about, self.floors
        if self.scale and not len(self.patience):  # it lasts for all of a search's levels
            lines = self.space.db.row(budget.patience(_LINES_PER_ITEMSET, _PASSES)).lines
            self.patience = np.array([min(lines, plain.NEVER)], np.int64)
        sizes = NONE
        if k and self.scale:
            sizes = np.full(len(floors), min(k, budget.room + 1))
        elif k and len(floors):
            sizes = np.maximum.reduceat(about["count"], self.label_starts[:-1]) + 2
        asked = Question(
            min_size=min_size, max_size=max_size or budget.max_size or 2**31, room=budget.room, top=k,
            label_starts=self.label_starts, histogram_starts=np.append(0, sizes.cumsum()), floors=floors,
            basket_weights=self.weights, spent=np.zeros(1, np.int64), stop=np.zeros(1, np.int64),
            maximal=self.keep == "maximal", min_values=self._min_values(), patience=self.patience,
        )  # fmt: skip
        items = Items._make(
            [*(about[name] for name in Items._fields[:6]), *self.clashes, *self.anchors]
        )
        try:
            links = self._links(items, asked, first)
        except workers.TooMany as reached:
            ids, group_id = about["item_id"][reached.labels], about["group_id"][reached.labels[0]]
            raise budget.shared_items(
                reached.count, len(ids), ids.tolist(), int(group_id)
            ) from None
        budget.spent += int(asked.spent[0])
        names = expand.Names._make(about[name] for name in expand.Names._fields)
        return self._hand_over(expand.itemsets(links, names, asked, self.items, self.resources))

    def _min_values(self) -> Ints:
        """A class's least weight is the least value, in its group's units."""
        if not self.scale:
            return NONE
        units = flat.arrays(self.space.db, FPGROWTH.weight_units(groups=self.space.baskets.groups))
        bits = units["bits"][np.searchsorted(units["group_id"], self.group_ids)]
        least = np.ldexp(self.about["min_weight"][self.label_starts[:-1]].astype(float), -bits)
        return np.array((least * self.scale).clip(1, 2**62), np.int64)

    def _links(self, items: Items, asked: Question, first: int) -> list[Ints]:
        return [
            found
            for wave in self._waves(first)
            for found in workers.mine(self.method, wave, items, asked, self.resources)
        ]

    def _rounds(self, first: int) -> tuple[Ints, Ints]:
        """The leaders, the commonest first. A search of the `first` few may rule out many others."""
        leads = self.about["leads"] > 0
        if len(self.anchors[0]):
            leads &= np.diff(self.anchors[0]) > 0
        leaders = np.flatnonzero(leads)
        few = first if len(self.floors) == 1 and len(leaders) > 4 * first else 0
        return leaders[:few], leaders[few:]

    def _above_floors(self, leaders: Ints) -> Ints:
        about = self.about
        return leaders[about["count"][leaders] >= self.floors[about["group"][leaders]]]

    def _waves(self, first: int) -> Iterator[Wave]:
        leaders = np.concatenate(rounds := self._rounds(first))
        if self.whole_wave:
            yield self.whole_wave._replace(leaders=leaders)
            return
        for part in rounds:
            for some in self.layout.split(part):
                if len(kept := self._above_floors(some)):
                    yield (wave := self.layout.wave(kept))
                    self.whole_wave = wave if len(kept) == len(leaders) else None
                    del wave

    def _lists(self, pairs: Call) -> tuple[Ints, ...]:
        """Where each label's rows start, and the other columns in that order."""
        columns = flat.arrays(self.space.db, pairs)
        order = np.argsort(columns["position"] << 32 | columns["other"])
        starts = np.searchsorted(columns.pop("position")[order], np.arange(self.ranked.rows + 2))
        return starts, *(column[order] for column in columns.values())

    def _hand_over(self, batches: Iterator[pa.RecordBatch]) -> Call:
        """DuckDB reads the batches where they are, and stores those that there is no room for."""
        db, shape, stored, waiting, size = self.space.db, self.space.shape, [], [], 0
        schema = expand.schema(shape.sums_weights, self.items)
        found = partial(FPGROWTH.found, shape, named=self.items is not None)
        for batch in batches:
            waiting.append(batch)
            if (size := size + batch.nbytes) > self.resources.memory // 4:
                rows = db.register(pa.Table.from_batches(waiting))
                stored.append(db.table(found(kernel_rows=rows)))
                db.drop(rows)
                waiting, size = [], 0
        last = found(kernel_rows=db.register(pa.Table.from_batches(waiting, schema)))
        return ANY.everything(source=db.union([*stored, last]))
