"""From rows in any order to slices of whole baskets, small enough for the processor's cache.

A row is a basket's key, a unit (an item, in a group) and perhaps a value.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlminer.kernel.compiled import Ints, compiled, scattered, u
from sqlminer.kernel.resources import Resources, Shelf

T = TypeVar("T")
S = TypeVar("S")
NONE: Ints = np.zeros(0, np.int64)
SLICE_ROWS = 500_000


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
class Flat(Generic[S]):
    slices: list[Callable[[], S]]
    baskets: int
    #: The rows that it was made from.
    rows: int
    resources: Resources

    def map(self, function: Callable[[S], T]) -> Iterator[T]:
        return self.resources.map(lambda get: function(get()), self.slices)


class Runs(NamedTuple):
    """Rows of one basket tend to come together, so its key stands once for each run of them."""

    keys: pa.Array
    #: By row: whether it starts a run.
    opens: Ints
    units: Ints
    values: Ints


def flatten(
    batches: Iterable[pa.RecordBatch],
    parts: int,
    resources: Resources,
    lay_out: Callable[[Runs], Any],
) -> Flat[Any]:
    """The columns are `basket` and `unit`; `value`, if any; and `digest`, if the keys are text.

    `lay_out` makes a slice: a tuple of arrays, with the baskets' `keys` among them.
    """
    pieces: list[list[Callable[[], Runs]]] = [[] for _ in range(parts)]
    waiting, shelf, rows = Shelf(resources.memory // 4), Shelf(resources.memory // 4), 0
    for dealt in resources.map(partial(_dealt, parts), batches):
        for part, piece in dealt:
            pieces[part].append(waiting.put(piece, sum(array.nbytes for array in piece)))
            rows += len(piece.units)

    def finish(part: list[Callable[[], Runs]]) -> tuple[Callable[[], Slice], int]:
        keys, *others = zip(*[part.pop()() for _ in range(len(part))], strict=True)
        slice = lay_out(Runs(pa.concat_arrays(keys), *map(np.concatenate, others)))
        return shelf.put(slice, sum(array.nbytes for array in slice)), len(slice.keys)

    made = list(resources.map(finish, filter(None, pieces)))
    return Flat([get for get, _ in made], sum(baskets for _, baskets in made), rows, resources)


def of_lists(batches: Iterable[pa.ListArray], resources: Resources) -> Flat[Slice]:
    """From whole baskets, each a list of units that is not empty."""
    shelf, most = Shelf(resources.memory // 4), min(SLICE_ROWS, resources.memory // 256)
    slices, baskets, rows = [], 0, 0
    for lists in _in_runs_of(most, batches):
        units, starts = np.array(lists.flatten()), np.array(lists.offsets[:-1])
        opens = np.zeros(len(units), np.uint8)
        opens[starts - starts[0]] = 1
        slice = by_unit(Runs(pa.array(np.arange(len(lists))), opens, units, NONE))
        slices.append(shelf.put(slice, sum(array.nbytes for array in slice)))
        baskets, rows = baskets + len(lists), rows + len(units)
    return Flat(slices, baskets, rows, resources)


def _in_runs_of(rows: int, batches: Iterable[pa.ListArray]) -> Iterator[pa.ListArray]:
    waiting, size = [], 0
    for lists in batches:
        waiting.append(lists)
        if (size := size + len(lists.flatten())) >= rows:
            yield pa.concat_arrays(waiting)
            waiting, size = [], 0
    if size:
        yield pa.concat_arrays(waiting)


def units_of(group_ids: Ints, item_ids: Ints) -> Ints:
    """An item in a group, as one number."""
    return ((group_ids - 1) << 32) + item_ids  # type: ignore[no-any-return]


def column(rows: pa.RecordBatch, name: str) -> Ints:
    return rows[name].to_numpy()  # type: ignore[no-any-return]


def _dealt(parts: int, rows: pa.RecordBatch) -> list[tuple[int, Runs]]:
    """The rows by part. All of a basket's fall into the same one."""
    keys, names = rows["basket"], rows.schema.names
    opens = np.append(True, pc.not_equal(keys[1:], keys[:-1]))[: len(rows)].astype(np.uint8)
    order, firsts = np.empty((2, len(rows)), np.uint32)
    ends = np.zeros((parts + 2, 2), np.int64)
    _deal(column(rows, "digest" if "digest" in names else "basket"), opens, firsts, order, ends)
    units, values = column(rows, "unit"), column(rows, "value") if "value" in names else None
    pieces = []
    for part in np.flatnonzero(np.diff(ends[:-1, 0])).tolist():
        runs, own = (slice(*ends[part : part + 2, side]) for side in range(2))
        piece = Runs(
            keys=pc.take(keys, firsts[runs], boundscheck=False),
            opens=opens.take(order[own]),
            units=units.take(order[own]),
            values=NONE if values is None else values.take(order[own]),
        )
        pieces.append((part, piece))
    return pieces


def by_unit(runs: Runs) -> Slice:
    if pa.types.is_integer(runs.keys.type):
        baskets, keys = numbered(runs.keys.to_numpy())
    else:
        text = runs.keys.dictionary_encode()
        baskets, keys = np.array(text.indices, np.uint32), np.arange(len(text.dictionary))
    numbers, units = numbered(runs.units)
    ends, lists = np.zeros(len(units) + 2, np.int64), np.empty(len(numbers), np.uint32)
    slice = Slice(units, ends, lists, np.empty_like(runs.values), keys)
    _transpose(numbers, baskets, runs.opens, runs.values, slice, np.full(len(keys), -1, np.int32))
    return slice._replace(ends=ends[:-1])


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Each key's number, from 0; and the distinct keys, by number."""
    numbers, distinct = np.empty(len(keys), np.uint32), np.empty(len(keys), np.int64)
    table = np.empty(max(4096, 8 * len(keys)), np.int32)
    return numbers, distinct[: _number(keys, numbers, distinct, table)].copy()


@compiled
def _deal(digests: Ints, opens: Ints, firsts: Ints, order: Ints, ends: Ints) -> None:
    """A counting sort by part, of the runs' first rows and of all rows. `ends` has a column for each."""
    parts = len(ends) - 2
    for row in range(len(digests)):
        part = u((scattered(digests[row]) * parts >> 32) + 2)
        ends[part, 0] += opens[row]
        ends[part, 1] += 1
    for part in range(parts):
        ends[part + 2, 0] += ends[part + 1, 0]
        ends[part + 2, 1] += ends[part + 1, 1]
    for row in range(len(digests)):
        part = u((scattered(digests[row]) * parts >> 32) + 1)
        if opens[row]:
            firsts[u(ends[part, 0])] = row
            ends[part, 0] += 1
        order[u(ends[part, 1])] = row
        ends[part, 1] += 1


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
def _transpose(
    units: Ints, baskets: Ints, opens: Ints, values: Ints, slice: Slice, seen: Ints
) -> None:
    """A counting sort by unit. Then repeats go, and their values are added up."""
    ends, lists, sums, valued = slice.ends, slice.baskets, slice.values, len(values) > 0
    for unit in units:
        ends[u(unit + 2)] += 1
    for unit in range(len(ends) - 2):
        ends[unit + 2] += ends[unit + 1]
    run = -1
    for row in range(len(units)):
        run += opens[row]
        at = u(ends[u(units[row] + 1)])
        ends[u(units[row] + 1)] += 1
        lists[at] = baskets[u(run)]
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
