"""A conditional pattern base: the baskets that hold an itemset, cut to the items that may extend it.

A base is a stream of paths, each a 0 and then ascending labels. It comes from a wave or from an
FP-tree, and becomes an FP-tree or bitmaps. Each of its frequent items gets a *slot*.
"""

from typing import NamedTuple

import numpy as np

from sqlminer.kernel.compiled import Ints, bit_count, prefetch, scattered, subroutine, u
from sqlminer.kernel.waves import LENGTH, SHIFT, STRIDE, Wave

# Columns of slots and of nodes. NEXT chains the nodes of one item. A slot's HANDLE is the head of
# that chain, or where its bitmap starts.
ITEM, COUNT, PARENT, WEIGHT, NEXT = range(5)
HANDLE, MIN_COUNT = 2, 4
#: Returned in place of a size that would not fit its array.
FULL = -1


class Base(NamedTuple):
    stream: Ints
    #: By path, from 1: the baskets that it stands for, and their weight.
    counts: Ints
    weights: Ints
    #: By label, and all 0 between uses.
    item_counts: Ints
    item_weights: Ints
    slot_of: Ints


class Bitmaps(NamedTuple):
    """A path of count 5 has a bit in a word of shift 0, and one in a word of shift 2."""

    words: Ints
    shifts: Ints
    #: By bit. A path's weight goes with its first.
    weights: Ints
    #: By shift: the next free bit.
    planes: Ints


def arrays(room: int, labels: int) -> tuple[Base, Bitmaps]:
    counts, weights = np.empty((2, room // 2 + 2), np.int64)
    base = Base(np.empty(room, np.uint32), counts, weights, *np.zeros((3, labels), np.int64))
    shifts, bit_weights, planes = (np.empty(n, np.int64) for n in (room // 64 + 1, room, 32))
    return base, Bitmaps(np.empty(room, np.uint64), shifts, bit_weights, planes)


@subroutine
def gather(wave: Wave, leader: int, basket_weights: Ints, base: Base) -> tuple[int, int]:
    """A leader's base. Returns the length of its stream, and its number of paths."""
    baskets, stream, weighted = wave.baskets, base.stream, len(basket_weights) > 0
    places, volume, paths = wave.places[wave.starts[leader] : wave.starts[leader + 1]], 0, 0
    for at in range(len(places)):
        prefetch(baskets, places[u(min(at + 16, len(places) - 1))] >> SHIFT)
        start, length = u(places[at] >> SHIFT), places[at] & LENGTH
        head = baskets[start]
        if not (head or weighted):
            continue
        if volume + length + STRIDE > len(stream):
            return FULL, 0
        # A copy of a fixed length has no branch to mispredict.
        for step in range(STRIDE):
            stream[u(volume) + u(step)] = baskets[start + u(step)]
        for step in range(STRIDE, length):
            stream[u(volume + step)] = baskets[start + u(step)]
        stream[u(volume)], base.counts[u(paths + 1)] = 0, 1 if weighted else head
        if weighted:
            base.weights[paths + 1] = basket_weights[head]
        volume += length * (length > 1)
        paths += length > 1
    return volume, paths


@subroutine
def climb(nodes: Ints, node: int, base: Base) -> tuple[int, int]:
    """The base of one item of a tree: the paths above its nodes. It is no larger than the tree's."""
    stream, volume, paths = base.stream, 0, 0
    while node >= 0:
        above = nodes[u(node), PARENT]
        if above >= 0:
            paths += 1
            base.counts[paths], base.weights[paths] = nodes[node, COUNT], nodes[node, WEIGHT]
            stream[volume], low = 0, volume + 1
            while above >= 0:
                volume += 1
                stream[u(volume)], above = nodes[u(above), ITEM], nodes[u(above), PARENT]
            for step in range((volume + 1 - low) >> 1):
                one, other = u(low + step), u(volume - step)
                stream[one], stream[other] = stream[other], stream[one]
            volume += 1
        node = nodes[u(node), NEXT]
    return volume, paths


@subroutine
def frequent(
    base: Base, volume: int, labels: tuple[int, int], least: int, least_weight: int,
    weighted: bool, slots: Ints, end: int,
) -> int:  # fmt: skip
    """Adds a slot for each frequent item, in order. All the base's labels lie within `labels`."""
    stream, counts, path, first = base.stream[:volume], base.item_counts, 0, end
    for label in stream:
        path += label == 0
        counts[label] += base.counts[u(path)]
    path = 0
    for label in stream[: volume * weighted]:
        path += label == 0
        base.item_weights[label] += base.weights[u(path)]
    counts[0] = base.item_weights[0] = 0
    by_stream = volume < labels[1] - labels[0]
    for at in range(volume if by_stream else labels[1] - labels[0]):
        label = u(stream[at]) if by_stream else u(labels[0] + at)
        if counts[label] >= least and base.item_weights[label] >= least_weight:
            slots[end, ITEM], slots[end, COUNT] = label, counts[label]
            slots[end, WEIGHT] = base.item_weights[label]
            end += 1
        counts[label] = base.item_weights[label] = 0
    gap = (end - first) // 3 + 1 if by_stream else 0
    while gap:  # Shell's sort
        for at in range(first + gap, end):
            while at - gap >= first and slots[at - gap, ITEM] > slots[at, ITEM]:
                for field in (ITEM, COUNT, WEIGHT):
                    slots[at, field], slots[at - gap, field] = (
                        slots[at - gap, field],
                        slots[at, field],
                    )
                at -= gap
        gap = gap // 3 + 1 if gap > 1 else 0
    return end


@subroutine
def tree_pays(slots: Ints, baskets: int, paths: int, weighted: bool) -> bool:
    """A tree costs by the paths' length, and bitmaps by the pairs of items times the paths."""
    items, length = len(slots), 0.0
    for slot in range(items):
        length += slots[slot, COUNT] / baskets
    density = length / items
    if density > 0.5 and items > 8 and paths > (64 if weighted else 4096):
        return True  # it merges the paths, for all the many levels below
    per_pair = 3 + paths / 256 + weighted * paths * density * density
    return paths * length * (12 + 2 * length) < items * items / 2 * per_pair


@subroutine
def plant(
    base: Base, volume: int, slots: Ints, weighted: bool, nodes: Ints, top: int, children: Ints
) -> int:
    """An FP-tree of the base's slots, from nodes[top] on. Returns its end."""
    mask = 15
    while mask < 2 * volume:
        mask = 2 * mask + 1
    if top + volume > len(nodes) or mask >= len(children):
        return FULL
    children[: mask + 1] = -1
    for slot in range(len(slots)):
        base.slot_of[slots[slot, ITEM]], slots[slot, HANDLE] = slot + 1, -1
    path, parent = 0, -1
    for label in base.stream[:volume]:
        if not label:
            path, parent = path + 1, -1
        elif base.slot_of[label]:
            at = scattered(parent << 24 ^ label) & mask
            node = children[u(at)]
            while node >= 0 and (nodes[u(node), PARENT] != parent or nodes[u(node), ITEM] != label):
                at = (at + 1) & mask
                node = children[u(at)]
            if node < 0:
                slot, node, children[at] = base.slot_of[label] - 1, top, top
                nodes[top, ITEM], nodes[top, PARENT] = label, parent
                nodes[top, COUNT] = nodes[top, WEIGHT] = 0
                nodes[top, NEXT], slots[slot, HANDLE] = slots[slot, HANDLE], top
                top += 1
            nodes[u(node), COUNT] += base.counts[u(path)]
            if weighted:
                nodes[node, WEIGHT] += base.weights[path]
            parent = node
    for slot in range(len(slots)):
        base.slot_of[slots[slot, ITEM]] = 0
    return top


@subroutine
def spread(base: Base, volume: int, paths: int, slots: Ints, weighted: bool, maps: Bitmaps) -> int:
    """A bitmap for each of the base's slots, after one that takes all other items. Returns their
    width in words.
    """
    words, planes, counts, bits, width = maps.words, maps.planes, base.counts, 0, 0
    for path in range(1, paths + 1):
        bits |= counts[u(path)]
    for shift in range(32):
        if bits >> shift & 1:
            planes[shift], held = 64 * width, 0
            for path in range(1, paths + 1):
                held += counts[u(path)] >> shift & 1
            if 64 * width + held + 64 > len(maps.weights):
                return FULL
            maps.shifts[width : width + (held + 63) // 64] = shift
            width += (held + 63) // 64
    if (len(slots) + 1) * width > len(words):
        return FULL
    words[: (len(slots) + 1) * width] = 0
    for slot in range(len(slots)):
        base.slot_of[slots[slot, ITEM]] = slots[slot, HANDLE] = (slot + 1) * width
    if bits == 1:  # as the loop below, without its branches
        bit = -1
        for label in base.stream[:volume]:
            bit += label == 0
            words[u(base.slot_of[label] + (bit >> 6))] |= u(1) << u(bit & 63)
        for path in range(paths * weighted):
            maps.weights[path] = base.weights[path + 1]
    else:
        end = 0
        for path in range(1, paths + 1):
            start = end = end + 1
            while end < volume and base.stream[u(end)]:
                end += 1
            count, weight = counts[path], base.weights[path]
            while count:
                shift = bit_count((count & -count) - 1)
                bit, planes[shift] = planes[shift], planes[shift] + 1
                for label in base.stream[start:end]:
                    words[u(base.slot_of[label] + (bit >> 6))] |= u(1) << u(bit & 63)
                maps.weights[bit], weight, count = weight, 0, count & (count - 1)
    for slot in range(len(slots)):
        base.slot_of[slots[slot, ITEM]] = 0
    return width


@subroutine
def intersect(
    maps: Bitmaps, width: int, top: int, slots: Ints, first: int, slot: int, end: int,
    least: int, least_weight: int, weighted: bool,
) -> int:  # fmt: skip
    """Adds a slot, with a bitmap from words[top] on, for each earlier one that is frequent with this."""
    words, shifts, own = maps.words, maps.shifts, u(slots[slot, HANDLE])
    for other in range(first, slot):
        theirs, count, weight = u(slots[u(other), HANDLE]), 0, 0
        for at in range(width):
            count += bit_count(words[own + u(at)] & words[theirs + u(at)]) << shifts[at]
        if count < least:
            continue
        for at in range(width):
            words[u(top) + u(at)] = words[own + u(at)] & words[theirs + u(at)]
        for at in range(width * weighted):
            word = words[top + at]
            while word:
                weight += maps.weights[u(64 * at + bit_count(~word & (word - u(1))))]
                word &= word - u(1)
        if weight >= least_weight:
            slots[end, ITEM], slots[end, COUNT] = slots[other, ITEM], count
            slots[end, HANDLE], slots[end, WEIGHT] = top, weight
            end, top = end + 1, top + width
    return end
