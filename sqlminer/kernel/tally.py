"""Counts given itemsets, and adds up their values, from bitmaps over each leader's baskets.

An itemset is its labels, ascending; the last one leads. The wave's heads are the baskets' keys.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np

from sqlminer.kernel import matching
from sqlminer.kernel.compiled import Ints
from sqlminer.kernel.flat import NONE
from sqlminer.kernel.matching import Cells, Wanted, Work
from sqlminer.kernel.waves import LENGTH, Layout, Wave

T = TypeVar("T")
#: The most words of bitmaps, and the most results, that a thread makes at once.
_ROOM = 2**21


def counts(layout: Layout, wanted: Wanted, cells: Cells) -> Ints:
    """A row for each itemset and cell in which it occurs: the two, the count and the amount."""

    def count(wave: Wave, first: int, last: int, work: Work, most: int) -> Ints:
        rows = np.empty((most, 4), np.int64)
        return rows[: matching.count_cells(wave, wanted, first, last, cells, work, rows)].copy()

    return np.concatenate([np.empty((0, 4), np.int64), *_in_shares(layout, wanted, cells, count)])


def values(layout: Layout, wanted: Wanted, cells: Cells) -> tuple[Ints, Ints]:
    """What each itemset's baskets are worth; and beside each of its labels, that item's lines."""
    wholes, parts = np.zeros(len(wanted.ends) - 1, np.int64), np.zeros(len(wanted.labels), np.int64)

    def add(wave: Wave, first: int, last: int, work: Work, _: int) -> None:
        low, high = wanted.labels[wanted.ends[[first + 1, last]] - 1]
        lines = (wave.places[wave.starts[low] : wave.starts[high + 1]] & LENGTH).sum()
        worth, ends = np.empty(lines + 1, np.int64), np.zeros_like(work.slot_of)
        matching.add_values(wave, wanted, first, last, cells, work, worth, ends, wholes, parts)

    list(_in_shares(layout, wanted, cells, add))
    return wholes, parts


def distinct(layout: Layout, wanted: Wanted, cells: Cells) -> Ints:
    """How many different amounts, which are baskets' keys, each itemset's baskets have."""
    found = np.zeros(len(wanted.ends) - 1, np.int64)

    def count(wave: Wave, first: int, last: int, work: Work, _: int) -> None:
        seen = np.zeros(len(cells.amounts), np.int32)
        matching.count_distinct(wave, wanted, first, last, cells, work, seen, found)

    list(_in_shares(layout, wanted, cells, count))
    return found


def _in_shares(
    layout: Layout, wanted: Wanted, cells: Cells, job: Callable[[Wave, int, int, Work, int], T]
) -> Iterator[T]:
    leaders = wanted.labels[wanted.ends[1:] - 1]
    baskets, labels = layout.counts[leaders], len(layout.counts)
    results = np.minimum(baskets, 1 if len(wanted.firsts) else cells.number)
    words = np.diff(wanted.ends) * (baskets // 64 + 1)
    share_of = (words + results).cumsum() // _ROOM

    def run(wave: Wave, first: int, last: int) -> T:
        most = int(baskets[first:last].max())
        work = Work(
            *(np.empty(most + 1, np.int64) for _ in range(3)),
            words=np.empty(words[first:last].sum() + 2 * (most // 64 + 1), np.uint64),
            slot_of=np.zeros(labels, np.int64),
            sizes=np.zeros(cells.number + 1, np.int64),
            amounts=np.empty(most, np.int64) if len(cells.amounts) else NONE,
        )  # type: ignore[misc]
        return job(wave, first, last, work, int(results[first:last].sum()))

    for some in layout.split(np.unique(leaders)):
        wave, (first, last) = layout.wave(some), np.searchsorted(leaders, [some[0], some[-1] + 1])
        cuts = first + 1 + np.flatnonzero(np.diff(share_of[first:last]))
        even = np.linspace(first, last, 4 * layout.flat.resources.threads + 1).astype(int)
        marks = np.union1d(cuts, even).tolist()
        shares = [(wave, *ends) for ends in pairwise(marks)]
        yield from layout.flat.resources.map(lambda share: run(*share), shares)
