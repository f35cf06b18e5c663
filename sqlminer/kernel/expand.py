"""Turns the search's links into itemsets: each link with every subset of its optional items."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike

from sqlminer.errors import DoesNotFit
from sqlminer.kernel.bases import COUNT, ITEM, PARENT, WEIGHT
from sqlminer.kernel.compiled import Ints, compiled, subroutine, u
from sqlminer.kernel.resources import Resources
from sqlminer.kernel.search import Question

#: As many as DuckDB stores together.
_PIECE_ITEMSETS = 122_880
#: No budget has room for all subsets of more optional items than this.
_DEEPEST = 68


class Names(NamedTuple):
    """By label: what the database knows an item by."""

    item_id: Ints
    code: Ints
    group_id: Ints
    group_code: Ints
    group: Ints


class _Itemsets(NamedTuple):
    """Arrow's layout: the ids of itemset i are item_ids[offsets[i]:offsets[i + 1]]."""

    group_id: Ints
    key: Ints
    counts: Ints
    weight: Ints
    offsets: Ints
    item_ids: Ints


def schema(weighted: bool, items: Ints | None) -> pa.Schema:
    numbers = ["key", "counts", "weight"][: 2 + weighted]
    return pa.schema(
        [
            ("group_id", pa.int32()),
            *((name, pa.int64()) for name in numbers),
            ("item_ids", pa.list_(pa.int32())),
        ]
        + ([] if items is None else [("items", pa.list_(pa.from_numpy_dtype(items.dtype)))])
    )


def itemsets(
    found: list[Ints], names: Names, asked: Question, items: Ints | None, resources: Resources
) -> Iterator[pa.RecordBatch]:
    """`items` are the items themselves by id, if the itemsets are to hold those too."""

    def pieces() -> Iterator[partial[pa.RecordBatch]]:
        running = list(resources.map(partial(running_totals, names, asked), found))
        for links, totals in zip(found, running, strict=True):
            marks = np.searchsorted(totals[:, 0], np.arange(0, totals[-1, 0], _PIECE_ITEMSETS))
            for start, stop in pairwise(np.unique([*marks, len(links)]).tolist()):
                rows, length = (totals[stop] - totals[start]).tolist()
                if 32 * rows + 12 * length > resources.memory // 2 or length >= 2**31:
                    raise DoesNotFit
                yield partial(_piece, links, start, stop, names, asked, items, rows, length)

    return resources.map(lambda piece: piece(), pieces())


def running_totals(names: Names, asked: Question, links: Ints) -> Ints:
    """Before each link and after the last: how many itemsets there are, and items in them."""
    totals = np.zeros((len(links) + 1, 2), np.int64)
    _extents(links, names, asked, np.zeros((len(links) + 1, 2), np.int32), totals)
    return totals


def _piece(
    links: Ints,
    start: int,
    stop: int,
    names: Names,
    asked: Question,
    items: Ints | None,
    rows: int,
    length: int,
) -> pa.RecordBatch:
    # Arrow's pool keeps the pages that it frees, and fresh ones cost more than filling them.
    def empty(length: int, type: DTypeLike) -> Ints:
        return np.frombuffer(pa.allocate_buffer(length * np.dtype(type).itemsize), type)

    weights = empty(rows * bool(len(asked.basket_weights)), "i8")
    ids, offsets = empty(length + 16, "i4"), empty(rows + 1, "i4")
    out = _Itemsets(empty(rows, "i4"), empty(rows, "i8"), empty(rows, "i8"), weights, offsets, ids)
    stack = (
        np.zeros((_DEEPEST, min(len(names.code), length) + 17), np.int32),
        np.empty((_DEEPEST, 2), np.int64),
    )
    _expand(links, start, stop, names, asked, out, *stack, np.empty(len(names.code), np.int64))
    weighted, members = len(asked.basket_weights) > 0, [ids[:length]]
    if items is not None:
        members.append(empty(length, items.dtype))
        _look_up(items, *members)
    lists = (pa.ListArray.from_arrays(offsets, each) for each in members)
    return pa.record_batch([*out[: 3 + weighted], *lists], schema(weighted, items))


@compiled
def _look_up(items: Ints, ids: Ints, found: Ints) -> None:
    for at in range(len(ids)):
        found[at] = items[u(ids[at])]


@subroutine
def _is_result(links: Ints, link: int, names: Names, asked: Question) -> bool:
    item = links[link, ITEM]
    return item >= 0 and links[link, COUNT] >= asked.floors[names.group[item]]  # type: ignore[no-any-return]


@compiled
def _extents(links: Ints, names: Names, asked: Question, chains: Ints, totals: Ints) -> None:
    for link in range(len(links)):
        # The last of the chains stays 0, for the parent -1.
        is_optional, parent = links[link, ITEM] < 0, links[link, PARENT]
        required = chains[link, 0] = chains[parent, 0] + (not is_optional)
        optional = chains[link, 1] = chains[parent, 1] + is_optional
        itemsets, items, ways = totals[link, 0], totals[link, 1], 1
        if _is_result(links, link, names, asked):
            for added in range(min(optional, asked.max_size - required) + 1):
                if required + added >= asked.min_size:
                    itemsets += ways
                    items += ways * (required + added)
                ways = ways * (optional - added) // (added + 1)
        totals[link + 1, 0], totals[link + 1, 1] = itemsets, items


@compiled
def _expand(
    links: Ints, start: int, stop: int, names: Names, asked: Question, out: _Itemsets,
    sets: Ints, states: Ints, optional: Ints,
) -> None:  # fmt: skip
    """Row d of `sets` holds the sorted ids, and of `states` the key and the next choice, with d
    optional items added.
    """
    group_ids, keys, counts, weights, offsets, item_ids = out
    ids, codes = names.item_id, names.code
    row = end = offsets[0] = 0
    for link in range(start, stop):
        if not _is_result(links, link, names, asked):
            continue
        leaf = links[link, ITEM]
        size, options, above, key = 0, 0, link, names.group_code[leaf]
        while above >= 0:
            item, above = links[u(above), ITEM], links[u(above), PARENT]
            if item < 0:
                optional[options] = ~item
                options += 1
            else:
                key ^= codes[u(item)]
                sets[1, u(size)] = ids[u(item)]
                size += 1
        for one in range(size):  # a sort without a branch to mispredict
            smaller = 0
            for other in range(size):
                smaller += sets[1, other] < sets[1, one]
            sets[0, u(smaller)] = sets[1, one]

        depth, states[0, 0], states[0, 1] = 0, key, 0
        while depth >= 0:
            length = size + depth
            if length >= asked.min_size:
                for at in range(16):
                    item_ids[u(end) + u(at)] = sets[u(depth), at]
                for at in range(16, length):
                    item_ids[end + at] = sets[depth, at]
                end += length
                group_ids[u(row)], keys[u(row)] = names.group_id[u(leaf)], states[u(depth), 0]
                counts[u(row)], offsets[u(row + 1)] = links[u(link), COUNT], end
                if len(weights):
                    weights[row] = links[link, WEIGHT]
                row += 1
            while depth >= 0 and (states[depth, 1] == options or size + depth == asked.max_size):
                depth -= 1
            if depth >= 0:
                here, next = u(depth), u(depth + 1)
                item = u(optional[u(states[here, 1])])
                states[next, 1] = states[here, 1] = states[here, 1] + 1
                states[next, 0], carried = states[here, 0] ^ codes[item], ids[item]
                for at in range(size + depth):
                    sets[next, at] = min(sets[here, at], carried)
                    carried = max(sets[here, at], carried)
                sets[next, u(size + depth)] = carried
                depth += 1
