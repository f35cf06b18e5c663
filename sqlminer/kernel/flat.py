"""From rows in any order to slices of whole baskets, small enough for the processor's cache.

A row is a basket's key, a unit (an item, in a group) and perhaps a value.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlminer.kernel.compiled import Ints, compiled, scattered, u
from sqlminer.kernel.resources import Resources, Shelf

T = TypeVar("T")
NONE: Ints = np.zeros(0, np.int64)


class Slice(NamedTuple):
    """The baskets that hold units[i] are baskets[ends[i]:ends[i + 1]], each once."""

    units: Ints
    ends: Ints
    #: By their number in this slice.
    baskets: Ints
    #: Beside each of those, what its lines of that unit are worth; or empty.
    values: Ints
    #: Each basket's key, if that is a number.
    keys: Ints


@dataclass(frozen=True)
class Flat:
    slices: list[Callable[[], Slice]]
    baskets: int
    #: The rows that it was made from.
    rows: int
    resources: Resources

    def map(self, function: Callable[[Slice], T]) -> Iterator[T]:
        return self.resources.map(lambda get: function(get()), self.slices)


def flatten(batches: Iterable[pa.RecordBatch], parts: int, resources: Resources) -> Flat:
    """The columns are `basket` and `unit`; `value`, if any; and `digest`, if the keys are text."""
    pieces: list[list[Callable[[], pa.RecordBatch]]] = [[] for _ in range(parts)]
    waiting, shelf, rows = Shelf(resources.memory // 4), Shelf(resources.memory // 4), 0
    for dealt in resources.map(partial(_dealt, parts), batches):
        for part, piece in dealt:
            pieces[part].append(waiting.put(piece, piece.nbytes))
            rows += len(piece)

    def finish(part: list[Callable[[], pa.RecordBatch]]) -> tuple[Callable[[], Slice], int]:
        slice = _slice(pa.concat_batches([part.pop()() for _ in range(len(part))]))
        return shelf.put(slice, sum(array.nbytes for array in slice)), len(slice.keys)

    made = list(resources.map(finish, filter(None, pieces)))
    return Flat([get for get, _ in made], sum(baskets for _, baskets in made), rows, resources)


def column(rows: pa.RecordBatch, name: str) -> Ints:
    return rows[name].to_numpy()  # type: ignore[no-any-return]


def _dealt(parts: int, rows: pa.RecordBatch) -> list[tuple[int, pa.RecordBatch]]:
    """The rows by part. All of a basket's fall into the same one."""
    order, ends = np.empty(len(rows), np.uint32), np.zeros(parts + 2, np.int64)
    _deal(column(rows, "digest" if "digest" in rows.schema.names else "basket"), order, ends)
    rows = rows.select([name for name in rows.schema.names if name != "digest"])
    return [
        (part, pc.take(rows, order[ends[part] : ends[part + 1]], boundscheck=False))
        for part in np.flatnonzero(np.diff(ends[:-1])).tolist()
    ]


def _slice(rows: pa.RecordBatch) -> Slice:
    if pa.types.is_integer(rows["basket"].type):
        baskets, keys = _numbered(column(rows, "basket"))
    else:
        text = rows["basket"].dictionary_encode()
        baskets, keys = np.array(text.indices, np.uint32), np.arange(len(text.dictionary))
    numbers, units = _numbered(column(rows, "unit"))
    values = np.array(rows["value"]) if "value" in rows.schema.names else NONE
    ends, lists = np.zeros(len(units) + 2, np.int64), np.empty(len(rows), np.uint32)
    slice = Slice(units, ends, lists, np.empty_like(values), keys)
    _transpose(numbers, baskets, values, slice, np.full(len(keys), -1, np.int32))
    return slice._replace(ends=ends[:-1])


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Each key's number, from 0; and the distinct keys, by number."""
    numbers, distinct = np.empty(len(keys), np.uint32), np.empty(len(keys), np.int64)
    table = np.empty(max(4096, 8 * len(keys)), np.int32)
    return numbers, distinct[: _number(keys, numbers, distinct, table)].copy()


@compiled
def _deal(keys: Ints, order: Ints, ends: Ints) -> None:
    """A counting sort by part."""
    parts = len(ends) - 2
    for key in keys:
        ends[u((scattered(key) * parts >> 32) + 2)] += 1
    for part in range(parts):
        ends[part + 2] += ends[part + 1]
    for row in range(len(keys)):
        part = u((scattered(keys[row]) * parts >> 32) + 1)
        order[u(ends[part])] = row
        ends[part] += 1


@compiled
def _number(keys: Ints, numbers: Ints, distinct: Ints, table: Ints) -> int:
    """The hash table grows with the keys that it holds, so that it stays in the cache."""
    found, mask, row = 0, 1023, 0
    while row < len(keys):
        mask = 4 * mask + 3
        table[: mask + 1] = -1
        for number in range(found):
            at = scattered(distinct[number]) & mask
            while table[at] >= 0:
                at = (at + 1) & mask
            table[at] = number
        while row < len(keys) and 2 * found <= mask:
            key = keys[u(row)]
            at = scattered(key) & mask
            while table[u(at)] >= 0 and distinct[u(table[u(at)])] != key:
                at = (at + 1) & mask
            if table[u(at)] < 0:
                table[at], distinct[found] = found, key
                found += 1
            numbers[u(row)] = table[u(at)]
            row += 1
    return found


@compiled
def _transpose(units: Ints, baskets: Ints, values: Ints, slice: Slice, seen: Ints) -> None:
    """A counting sort by unit. Then repeats go, and their values are added up."""
    ends, lists, sums, valued = slice.ends, slice.baskets, slice.values, len(values) > 0
    for unit in units:
        ends[u(unit + 2)] += 1
    for unit in range(len(ends) - 2):
        ends[unit + 2] += ends[unit + 1]
    for row in range(len(units)):
        at = u(ends[u(units[row] + 1)])
        ends[u(units[row] + 1)] += 1
        lists[at] = baskets[row]
        if valued:
            sums[at] = values[row]
    kept = start = 0
    for unit in range(len(ends) - 2):
        for at in range(start, ends[unit + 1]):
            basket = lists[u(at)]
            if seen[basket] < ends[unit]:
                seen[basket], lists[u(kept)] = kept, basket
                if valued:
                    sums[kept] = sums[at]
                kept += 1
            elif valued:
                sums[seen[basket]] += sums[at]
        start, ends[unit + 1] = ends[unit + 1], kept
