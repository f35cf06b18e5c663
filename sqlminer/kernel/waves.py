"""Lays out the baskets of some leaders, as many as fit the memory: a wave.

Items go by labels, from 1. A basket is a head and then its labels, ascending. The head is the number
of equal baskets that it stands for or, where baskets have facts of their own, its key.
"""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sqlminer.kernel.compiled import Ints, compiled, scattered, u
from sqlminer.kernel.flat import NONE, Flat, Slice

#: A place is where a basket starts, shifted by this, plus how much of it a leader reads.
SHIFT = 24
LENGTH = 2**SHIFT - 1
#: A reader may copy this many labels at once, past a basket's end.
STRIDE = 16


class Wave(NamedTuple):
    leaders: Ints
    baskets: Ints
    #: Beside each label, what its lines are worth; or empty.
    values: Ints
    #: The baskets of a leader are at places[starts[leader]:starts[leader + 1]].
    starts: Ints
    places: Ints


@dataclass(frozen=True)
class Layout:
    flat: Flat[Slice]
    #: The units that matter, ascending, and the label of each.
    units: Ints
    labels: Ints
    #: By label: how many baskets hold it.
    counts: Ints
    #: Whether a leader reads its baskets whole, and not only the labels below its own.
    whole: bool = False
    keyed: bool = False
    valued: bool = False
    #: Whether to look for equal baskets.
    merging: bool = False

    def split(self, leaders: Ints) -> Iterator[Ints]:
        """The leaders, in runs that fit."""
        label_bytes, room = 4 + 8 * self.valued, self.flat.resources.memory // 2
        counts, volume = self.counts[leaders], int(self.counts.sum())
        # A basket is likely to be long if it holds a given item, hence the factor.
        each = counts * label_bytes * (1 + 2 * volume / max(1, self.flat.baskets))
        while len(leaders):
            at_most = label_bytes * (volume + self.flat.baskets)
            needs = 8 * counts.cumsum() + np.minimum(each.cumsum(), at_most)
            fit = max(1, int(np.searchsorted(needs, room)))
            yield leaders[:fit]
            leaders, counts, each = leaders[fit:], counts[fit:], each[fit:]

    def wave(self, leaders: Ints) -> Wave:
        leads = np.zeros(len(self.counts), np.bool_)
        leads[leaders] = True
        starts = np.concatenate(([0], (self.counts * leads).cumsum()))
        last = len(leads) if self.whole else int(leaders.max())
        # Memory that is never written to costs nothing.
        most = self.counts[: last + 1].sum() + min(starts[-1], self.flat.baskets) + STRIDE
        baskets, values = np.empty(most, np.uint32), np.empty(most * self.valued, np.int64)
        wave = Wave(leaders, baskets, values, starts, np.empty(starts[-1], np.int64))
        # The next free place of each leader; under 0, the next free basket.
        free, turn = starts.copy(), threading.Lock()
        units, label_of = np.append(self.units, -1), np.append(self.labels, 0)

        def add(slice: Slice) -> None:
            at = np.searchsorted(self.units, slice.units)
            labels = label_of[at] * (units[at] == slice.units)
            order = np.argsort(labels)
            order = order[(labels[order] > 0) & (labels[order] <= last)]
            sizes, firsts = np.zeros(len(slice.keys), np.uint32), np.empty_like(labels)
            size = _measure(slice, order, labels, leads, sizes)
            with turn:
                start = _reserve(slice, order, labels, leads, size, free, firsts)
            places, heads = np.empty(len(sizes), np.int64), slice.keys if self.keyed else NONE
            _fill(
                slice, order, labels, leads, sizes, start, firsts, places, heads, self.whole, wave
            )
            if self.merging:
                _merge(places, baskets, np.zeros(2 << len(places).bit_length(), np.int64))

        list(self.flat.map(add))
        return wave


@compiled
def _measure(slice: Slice, order: Ints, labels: Ints, leads: Ints, sizes: Ints) -> int:
    """The size of each basket that holds a leader, with its head; and of them all."""
    for leading in (True, False):
        for unit in order:
            if leads[labels[unit]] == leading:
                for basket in slice.baskets[slice.ends[unit] : slice.ends[unit + 1]]:
                    sizes[basket] += leading | (sizes[basket] > 0)
    total = 0
    for basket in range(len(sizes)):
        sizes[basket] += sizes[basket] > 0
        total += sizes[basket]
    return total


@compiled
def _reserve(
    slice: Slice, order: Ints, labels: Ints, leads: Ints, size: int, free: Ints, firsts: Ints
) -> int:
    for unit in order:
        if leads[labels[unit]]:
            firsts[unit] = free[labels[unit]]
            free[labels[unit]] += slice.ends[unit + 1] - slice.ends[unit]
    free[0] += size
    return free[0] - size  # type: ignore[no-any-return]


@compiled
def _fill(
    slice: Slice, order: Ints, labels: Ints, leads: Ints, sizes: Ints, start: int, firsts: Ints,
    places: Ints, heads: Ints, whole: bool, wave: Wave,
) -> None:  # fmt: skip
    """Each unit in turn joins its baskets, so that they come out sorted."""
    baskets, valued = wave.baskets, len(wave.values) > 0
    for basket in range(len(sizes)):
        places[basket] = 0
        if sizes[basket]:
            places[basket], baskets[start] = start << SHIFT | 1, heads[basket] if len(heads) else 1
            start += sizes[basket]
    for unit in order:
        label, first = labels[unit], slice.ends[unit]
        leading = leads[label]
        for at in range(first, slice.ends[unit + 1]):
            basket = slice.baskets[u(at)]
            place = places[basket]
            if place:
                end = u((place >> SHIFT) + (place & LENGTH))
                baskets[end], places[basket] = label, place + 1
                if valued:
                    wave.values[end] = slice.values[at]
                if leading:
                    read = place & ~LENGTH | sizes[basket] if whole else place
                    wave.places[u(firsts[unit] + at - first)] = read


@compiled
def _merge(places: Ints, baskets: Ints, table: Ints) -> None:
    """The first of some equal baskets stands for them all, and the others for none."""
    mask = len(table) - 1
    for place in places:
        start, length, digest = place >> SHIFT, place & LENGTH, 0
        for label in baskets[start + 1 : start + length]:
            digest += scattered(label)
        at = scattered(digest) & mask
        while place and table[at]:
            other, differs = table[at] >> SHIFT, (table[at] & LENGTH) ^ length
            for step in range(1, 1 if differs else length):
                differs |= baskets[u(start + step)] ^ baskets[u(other + step)]
            if not differs:
                baskets[start], baskets[other] = 0, baskets[other] + 1
                break
            at = (at + 1) & mask
        if not table[at]:
            table[at] = place
