"""Counts every pair that a wave's leaders have, and keeps those that stand out. See sql/all_pairs.sql."""

from collections.abc import Iterator
from functools import partial
from math import log
from typing import NamedTuple

import numpy as np

from sqlminer.kernel.compiled import Ints, compiled, prefetch, u
from sqlminer.kernel.waves import LENGTH, SHIFT, Layout, Wave


class Items(NamedTuple):
    """By label."""

    #: The least count, and the least surprise, of a pair that it leads.
    least: Ints
    bound: Ints
    #: Its strata are strata[starts[label]:starts[label + 1]]; beside them, its count and its share.
    starts: Ints
    strata: Ints
    counts: Ints
    shares: Ints


def pairs(layout: Layout, items: Items, leaders: Ints) -> Iterator[Ints]:
    """Rows of the rarer label, the commoner one and their count."""
    labels, resources = len(layout.counts), layout.flat.resources
    width = int(items.strata.max(initial=0)) + 1

    def screen(wave: Wave, leaders: Ints) -> Ints:
        together, met = np.zeros(labels, np.int32), np.empty(labels + 1, np.uint32)
        shares, rows, found = np.zeros(width), np.empty((labels + 2**12, 3), np.int64), []
        while len(leaders):
            done, kept = _screen(wave, leaders, items, together, met, shares, rows)
            found.append(rows[:kept].copy())
            leaders = leaders[done:]
        return np.concatenate(found)

    for some in layout.split(leaders):
        parts = min(len(some), 4 * resources.threads)
        dealt = (some[first::parts].copy() for first in range(parts))
        yield from resources.map(partial(screen, layout.wave(some)), dealt)


@compiled
def _screen(
    wave: Wave, leaders: Ints, items: Items, together: Ints, met: Ints, shares: Ints, rows: Ints
) -> tuple[int, int]:
    """Stops early if `rows` may be full. Returns how many leaders it did, and how many rows it made."""
    baskets, kept = wave.baskets, 0
    for done in range(len(leaders)):
        if kept + len(together) > len(rows):
            return done, kept
        leader, partners = leaders[done], 0
        places = wave.places[wave.starts[leader] : wave.starts[leader + 1]]
        for at in range(len(places)):
            prefetch(baskets, places[u(min(at + 8, len(places) - 1))] >> SHIFT)
            start = places[at] >> SHIFT
            for label in baskets[start + 1 : start + (places[at] & LENGTH)]:
                met[u(partners)] = label
                partners += together[label] == 0
                together[label] += 1
        for at in range(items.starts[leader], items.starts[leader + 1]):
            shares[u(items.strata[at])] = items.shares[at]
        for label in met[:partners]:
            count, together[label] = together[label], 0
            if count >= items.least[leader]:
                expected = 1e-300
                for at in range(items.starts[label], items.starts[label + 1]):
                    expected += shares[u(items.strata[u(at)])] * items.counts[u(at)]
                surprise = count * log(count / expected) - (count - expected)
                if count > expected and surprise >= items.bound[leader] * (1 - 1e-6):
                    rows[kept, 0], rows[kept, 1], rows[kept, 2] = leader, label, count
                    kept += 1
        for at in range(items.starts[leader], items.starts[leader + 1]):
            shares[u(items.strata[at])] = 0
    return len(leaders), kept
