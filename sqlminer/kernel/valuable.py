"""Itemsets by value, with the bounds of EFIM: an itemset's value in a basket, and that of the
items that may still join it.

An *entry* is a basket of the itemset at hand: where it starts, where the itemset's last item is,
and what the itemset is worth there. A link of count 0 is only a step towards a result.
"""

from typing import NamedTuple

import numpy as np

from sqlminer.kernel import search
from sqlminer.kernel.bases import COUNT, FULL, HANDLE, ITEM, WEIGHT
from sqlminer.kernel.compiled import Ints, compiled, fetch_add, subroutine, u
from sqlminer.kernel.search import CURSOR, END, FIRST, LINK, TOP, Items, Question, Stack
from sqlminer.kernel.waves import LENGTH, SHIFT, Wave

START, STOP, WORTH = range(3)
#: A slot's WEIGHT is its value. It has entries, at its HANDLE, if it GROWS.
GROWS = 4
# A thread reads so many lines before it tells the others.
_LINES_AT_ONCE = 2**16


class Work(NamedTuple):
    slots: Ints
    frames: Ints
    links: Ints
    entries: Ints
    #: For the top K: a heap of the best values.
    best: Ints
    #: By label: whether it may join the itemset, and then where its next entry goes.
    joins: Ints
    #: By label, with the itemset: its count, its value, and EFIM's two bounds.
    counts: Ints
    sums: Ints
    below: Ints
    beside: Ints


def arrays(stack: Stack, room: int, labels: int, asked: Question) -> Work:
    entries, best = (
        np.empty((room // 2, 3), np.int64),
        np.zeros(asked.histogram_starts[-1], np.int64),
    )
    return Work(*stack, entries, best, *np.zeros((5, labels), np.int64))


@compiled
def mine(
    wave: Wave, items: Items, asked: Question, work: Work, turn: Ints, again: int
) -> tuple[int, int, int]:
    links, at = 0, again if again >= 0 else fetch_add(turn, 1)
    while at < len(wave.leaders):
        status, end = _class(wave, wave.leaders[at], items, asked, work, links)
        work.joins[:] = 0
        if status != search.DONE:
            return status, links if status == FULL else end, at
        links, at = end, fetch_add(turn, 1)
    return search.DONE, links, at


@subroutine
def _class(
    wave: Wave, leader: int, items: Items, asked: Question, work: Work, link: int
) -> tuple[int, int]:
    slots, frames, links, entries = work.slots, work.frames, work.links, work.entries
    group, least = items.group[leader], items.min_count[leader]
    lowest = asked.label_starts[group]
    places = wave.places[wave.starts[leader] : wave.starts[leader + 1]]
    if len(places) > len(entries) or leader - lowest >= len(slots):
        return FULL, link
    for at in range(len(places)):
        start = places[at] >> SHIFT
        entries[at, START], entries[at, STOP] = start + 1, start + (places[at] & LENGTH)
        entries[at, WORTH] = wave.values[entries[at, STOP]]
    # The first frame's slots are all that may follow the leader, and then the leader.
    for label in range(lowest, leader + 1):
        slots[label - lowest, ITEM] = label
    own, depth, found, read = leader - lowest, 0, 0, 0
    slots[own, COUNT], slots[own, WEIGHT] = len(places), 0
    slots[own, HANDLE], slots[own, GROWS] = 0, 1
    search.open_frame(frames, 0, 0, own, own + 1, -1, len(places))
    while depth >= 0:
        first, slot, end = frames[depth, FIRST], frames[depth, CURSOR], frames[depth, END]
        if slot == end:
            if depth and link - 1 == frames[depth, LINK] and not links[link - 1, COUNT]:
                link -= 1
            depth -= 1
            continue
        frames[depth, CURSOR] += 1
        min_value = asked.min_values[group]
        is_result = depth + 1 >= asked.min_size and slots[slot, WEIGHT] >= min_value
        grows = slots[slot, GROWS] and slot > first and depth + 1 < asked.max_size
        if not (is_result or grows):
            continue
        if asked.stop[0]:
            return search.STOPPED, link
        if link >= len(links) or end + slot - first > len(slots):
            return FULL, link
        item, count = slots[slot, ITEM], slots[slot, COUNT] if is_result else 0
        link = search.add_link(links, link, item, frames[depth, LINK], count, items.weight[leader])
        found += is_result
        if found + asked.spent[0] > asked.room or asked.patience[0] < 0:
            return search.TOO_MANY, link
        if is_result and asked.top:
            best = work.best[asked.histogram_starts[group] : asked.histogram_starts[group + 1]]
            asked.min_values[group] = max(asked.min_values[group], _kth(best, slots[slot, WEIGHT]))
        if grows:
            more = asked.max_size - depth - 2
            last, top, lines = _extend(
                wave, work, first, slot, end, frames[depth, TOP], more, least, min_value
            )
            if top == FULL:
                return FULL, link
            if asked.top or not is_result:  # a result for the top may yet be dropped
                read += lines
            if read > _LINES_AT_ONCE:
                fetch_add(asked.patience, -read)
                read = 0
            depth += 1
            search.open_frame(frames, depth, end, end, last, link - 1, top)
    fetch_add(asked.spent, found)
    return search.DONE, link


@subroutine
def _kth(best: Ints, value: int) -> int:
    """Adds a value to a heap of the greatest so far. Returns the least of those."""
    at = 0
    while 2 * at + 1 < len(best):
        child = 2 * at + 1
        child += child + 1 < len(best) and best[child + 1] < best[child]
        if best[child] >= value:
            break
        best[at], at = best[child], child
    best[at] = max(value, best[at])
    return best[0]  # type: ignore[no-any-return]


@subroutine
def _extend(
    wave: Wave, work: Work, first: int, slot: int, end: int, top: int, more: int, least: int, min_value: int
) -> tuple[int, int, int]:  # fmt: skip
    """Adds a slot for each earlier one that may join this itemset, with `more` others at most after it.

    Returns where the slots and the entries end, and how many lines it read.
    """
    slots, baskets, values, joins = work.slots, wave.baskets, wave.values, work.joins
    counts, sums, below, beside = work.counts, work.sums, work.below, work.beside
    own = work.entries[slots[slot, HANDLE] : slots[slot, HANDLE] + slots[slot, COUNT]]
    for other in range(first, slot):
        label = slots[other, ITEM]
        joins[label], counts[label], sums[label], below[label], beside[label] = 1, 0, 0, 0, 0
    total, lines = 0, slot - first
    for entry in range(len(own)):
        start, stop, worth = own[entry, START], own[entry, STOP], own[entry, WORTH]
        rest, best, total = 0, 0, total + worth
        lines += stop - start + 1
        for at in range(start, stop):
            label, value = baskets[u(at)], values[u(at)]
            counts[label] += 1
            sums[label] += worth + value
            if more:  # what it could be worth with items before this one
                below[label] += max(
                    0, worth + value + (min(rest, best * more) if more < 64 else rest)
                )
                rest, best = rest + max(value, 0) * joins[label], max(best, value * joins[label])
        for at in range(start, stop if more else start):  # and with any, as a step on the way
            beside[baskets[u(at)]] += max(
                0, worth + (min(rest, best * more + max(values[u(at)], 0)) if more < 64 else rest)
            )
    last, gain = end, 0
    for other in range(first, slot):
        label = slots[other, ITEM]
        joins[label] = 0
        if counts[label] == least == len(own):  # no basket can be left out: returns count in full
            below[label] = min(below[label], sums[label] + gain)
            gain += max(0, sums[label] - total)
        if counts[label] >= least and max(sums[label], beside[label]) >= min_value:
            slots[last, ITEM], slots[last, COUNT] = label, counts[label]
            slots[last, WEIGHT], slots[last, HANDLE] = sums[label], top
            slots[last, GROWS] = (more > 0) & (last > end) & (below[label] >= min_value)
            top += counts[label] * slots[last, GROWS]
            joins[label] = (slots[last, HANDLE] + 1) * slots[last, GROWS]
            last += 1
    if top > len(work.entries):
        return last, FULL, lines
    for entry in range(len(own) if last > end and top > slots[end, HANDLE] else 0):
        for at in range(own[entry, START], own[entry, STOP]):
            place = joins[baskets[u(at)]]
            if place:
                joins[baskets[u(at)]] += 1
                work.entries[place - 1, START], work.entries[place - 1, STOP] = (
                    own[entry, START],
                    at,
                )
                work.entries[place - 1, WORTH] = own[entry, WORTH] + values[u(at)]
    for other in range(end, last):
        joins[slots[other, ITEM]] = 0
    return last, top, lines
