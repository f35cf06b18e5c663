"""FP-Growth over arrays, with perfect extensions and a switch to Eclat.

Items are ranks. The search is depth first with an explicit stack: a *frame* is one conditional
pattern base, and holds a *slot* for each of its frequent items. Trees, slots and results live in
arrays that the caller allocates; when one is full the kernel returns, and is run again.

A result is a *link* to the itemset that it extends. An *optional* link is a perfect extension:
an item that is in every basket of the itemset, so that adding it changes no count. Such items
leave the search, and `expand` adds every subset of them afterwards.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from sqlminer.search.fpgrowth.compiled import Ints, compiled

DONE, FULL, TOO_MANY, STOPPED = range(4)

# Columns of nodes, links and slots. NEXT chains the nodes of one item. A slot's HANDLE is the
# head of that chain or, in Eclat, a bitmap of the base's paths.
ITEM, COUNT = 0, 1
PARENT, NEXT = 2, 3
WEIGHT = 3
HANDLE, MIN_COUNT = 2, 4
# Columns of frames.
FIRST, CURSOR, END, LINK, OPTIONAL, NODES, IS_BITMAP = range(7)

#: A pattern base of at most this many paths fits a word, and is mined by Eclat.
SHORT_BASE = 64
#: An itemset this long has more subsets than any budget allows.
MAX_DEPTH = 66
NEVER = 2**62


class Tree(NamedTuple):
    nodes: Ints
    weights: Ints


class Items(NamedTuple):
    """By rank. An item's kin are those that it may not share an itemset with."""

    head: Ints
    counts: Ints
    weights: Ints
    min_count: Ints
    min_weight: Ints
    position: Ints
    kin_start: Ints
    kin: Ints


class Anchors(NamedTuple):
    """By the leader's rank: the second items of its classes, each with its own least count."""

    start: Ints
    second: Ints
    min_count: Ints


class Space(NamedTuple):
    """One thread's memory."""

    tree: Tree
    children: Ints
    slots: Ints
    links: Ints


@compiled
def sort(values: Ints, length: int) -> None:
    """Shell sort: the runs are short and nearly sorted, and nothing may be allocated."""
    gap = 1
    while gap < length // 9:
        gap = 3 * gap + 1
    while gap:
        for at in range(gap, length):
            value, to = values[at], at
            while to >= gap and values[to - gap] > value:
                values[to] = values[to - gap]
                to -= gap
            values[to] = value
        gap //= 3


@compiled
def subsets(items: int, most: int) -> int:
    """How many sets of at most `most` can be made of `items`, up to NEVER."""
    total, of_size = 1.0, 1.0
    for size in range(min(items, most)):
        of_size = of_size * (items - size) / (size + 1)
        total += of_size
        if total >= NEVER:
            return NEVER
    return int(total)


@compiled
def _clear(children: Ints, entries: int) -> int:
    """Empty as much of the hash table as the entries need; return the mask of that part."""
    size = 2
    while size < 2 * entries and size < len(children):
        size *= 2
    children[:size] = -1
    return size - 1


@compiled
def _insert(
    nodes: Ints, weights: Ints, children: Ints, mask: int, top: int,
    slots: Ints, path: Ints, length: int, count: int, weight: int,
) -> int:  # fmt: skip
    """Add a sorted path of slots to a tree; return the new number of nodes."""
    parent = -1
    for at in range(length):
        slot = path[at]
        item = slots[slot, ITEM]
        bucket = ((parent * 0x9E3779B1 + item * 0x85EBCA6B) >> 9) & mask
        node = children[bucket]
        while node >= 0 and (nodes[node, PARENT] != parent or nodes[node, ITEM] != item):
            bucket = (bucket + 1) & mask
            node = children[bucket]
        if node < 0:
            node = children[bucket] = top
            top += 1
            nodes[node, ITEM], nodes[node, PARENT] = item, parent
            nodes[node, NEXT], slots[slot, HANDLE] = slots[slot, HANDLE], node
            nodes[node, COUNT], weights[node] = count, weight
        else:
            nodes[node, COUNT] += count
            weights[node] += weight
        parent = node
    return top


@compiled
def plant(
    offsets: Ints, chunks: Ints, counts: Ints, weights: Ints, tree: Tree, children: Ints, ranks: int
) -> Ints:
    """Build the tree of all baskets, which has room for every item of each; return the heads.

    A basket is a sorted list of chunks: rank // 32 in the high half, a bit per rank in the low.
    """
    slots = np.empty((ranks, 5), np.int64)
    for rank in range(ranks):
        slots[rank, ITEM], slots[rank, HANDLE] = rank, -1
    path = np.empty(ranks, np.int64)
    mask, top = _clear(children, len(tree.nodes)), np.int64(0)
    for basket in range(len(counts)):
        length = np.int64(0)
        for at in range(offsets[basket], offsets[basket + 1]):
            bits = chunks[at] & 0xFFFFFFFF
            while bits:
                path[length] = (chunks[at] >> 32) * 32 + trailing_zeros(bits)
                length += 1
                bits &= bits - 1
        top = _insert(
            tree.nodes, tree.weights, children, mask, top,
            slots, path, length, counts[basket], weights[basket],
        )  # fmt: skip
    return slots[:, HANDLE].copy()


@compiled
def _tally_base(
    nodes: Ints, weights: Ints, head: int, counts: Ints, sums: Ints, seen: Ints
) -> tuple[int, int, int]:
    """Count the items above a chain of nodes. Returns how many: items, paths, and steps."""
    items = paths = steps = 0
    while head >= 0:
        count, weight, node = nodes[head, COUNT], weights[head], nodes[head, PARENT]
        paths += node >= 0
        while node >= 0:
            item = nodes[node, ITEM]
            if counts[item] == 0:
                seen[items] = item
                items += 1
            counts[item] += count
            sums[item] += weight
            steps += 1
            node = nodes[node, PARENT]
        head = nodes[head, NEXT]
    return items, paths, steps


@compiled
def _tally_bitmaps(
    slots: Ints,
    first: int,
    slot: int,
    paths: Ints,
    counts: Ints,
    sums: Ints,
    seen: Ints,
    words: Ints,
) -> int:
    """Eclat: intersect a slot's bitmap with those of the slots before it."""
    items = 0
    for other in range(first, slot):
        word = slots[slot, HANDLE] & slots[other, HANDLE]
        if word:
            item = seen[items] = slots[other, ITEM]
            items += 1
            words[item] = word
            count = weight = 0
            while word:
                path = trailing_zeros(word)
                count += paths[path, 0]
                weight += paths[path, 1]
                word &= word - 1
            counts[item], sums[item] = count, weight
    return items


@compiled
def _base_to_bitmaps(
    nodes: Ints, weights: Ints, head: int, slots: Ints, slot_of: Ints, paths: Ints
) -> None:
    path = 0
    while head >= 0:
        node = nodes[head, PARENT]
        if node >= 0:
            paths[path, 0], paths[path, 1] = nodes[head, COUNT], weights[head]
            while node >= 0:
                slot = slot_of[nodes[node, ITEM]]
                if slot >= 0:
                    slots[slot, HANDLE] |= 1 << path
                node = nodes[node, PARENT]
            path += 1
        head = nodes[head, NEXT]


@compiled
def _base_to_tree(
    nodes: Ints,
    weights: Ints,
    head: int,
    steps: int,
    space: Space,
    top: int,
    slot_of: Ints,
    path: Ints,
) -> int:
    """Build a conditional tree; return the new number of nodes, or -1 if there is no room."""
    (into, into_weights), children, slots, _ = space
    mask = _clear(children, steps)
    while head >= 0:
        length, node = np.int64(0), nodes[head, PARENT]
        while node >= 0:
            slot = slot_of[nodes[node, ITEM]]
            if slot >= 0:
                path[length] = slot
                length += 1
            node = nodes[node, PARENT]
        if top + length > len(into):
            return -1
        for at in range(length // 2):  # read leaf first, the path is nearly in reverse order
            path[at], path[length - 1 - at] = path[length - 1 - at], path[at]
        sort(path, length)
        count, weight = np.int64(nodes[head, COUNT]), weights[head]
        top = _insert(into, into_weights, children, mask, top, slots, path, length, count, weight)
        head = nodes[head, NEXT]
    return top


@compiled
def mine(
    root: Tree, items: Items, anchors: Anchors, leaders: Ints, max_size: int, budget: int,
    space: Space, tallies: Ints, own: int, stop: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Find the itemsets that start with each leader. Returns a status and the number of links.

    Threads count their itemsets in `tallies`, this one in `tallies[own]`, against one budget.
    """
    ranks, anchored = len(items.head), len(anchors.start) > 0
    slots, links, kin_start, kin = space.slots, space.links, items.kin_start, items.kin
    scratch = np.zeros((8, ranks), np.int64)
    counts, sums, seen, words = scratch[0], scratch[1], scratch[2], scratch[3]
    slot_of, blocked, kept, pair_min = scratch[4], scratch[5], scratch[6], scratch[7]
    slot_of[:] = -1
    paths = np.zeros((SHORT_BASE, 2), np.int64)
    frames = np.zeros((MAX_DEPTH + 1, 7), np.int64)
    link_top = found = visits = 0

    for leader in leaders:
        min_weight = items.min_weight[leader]
        slots[0, ITEM], slots[0, HANDLE] = leader, items.head[leader]
        slots[0, COUNT], slots[0, WEIGHT] = items.counts[leader], items.weights[leader]
        slots[0, MIN_COUNT] = items.min_count[leader]
        frames[0, CURSOR], frames[0, END], frames[0, LINK] = 1, 1, -1
        depth = 0
        while depth >= 0:
            if frames[depth, CURSOR] == frames[depth, FIRST]:
                depth -= 1
                if depth >= 0:
                    item = slots[frames[depth, CURSOR], ITEM]
                    for at in range(kin_start[item], kin_start[item + 1]):
                        blocked[kin[at]] -= 1
                continue
            slot = frames[depth, CURSOR] = frames[depth, CURSOR] - 1
            item, count, min_count = slots[slot, ITEM], slots[slot, COUNT], slots[slot, MIN_COUNT]
            if count < min_count:  # it only extends its siblings
                continue
            size, head, is_bitmap = depth + 1, slots[slot, HANDLE], frames[depth, IS_BITMAP]
            nodes, weights = space.tree if depth else root

            # Count the conditional pattern base.
            met = base_paths = steps = 0
            if size < max_size and is_bitmap:
                first = frames[depth, FIRST]
                met = _tally_bitmaps(slots, first, slot, paths, counts, sums, seen, words)
            elif size < max_size and slot > frames[depth, FIRST] - (depth == 0):
                met, base_paths, steps = _tally_base(nodes, weights, head, counts, sums, seen)
            first = frames[depth, END]
            if link_top + met >= len(links) or first + met > len(slots):
                return FULL, link_top

            # Its frequent items become optional links, or slots, commonest first.
            for at in range(kin_start[item], kin_start[item + 1]):
                blocked[kin[at]] += 1
            choosing_anchor = anchored and depth == 0
            if choosing_anchor:
                for at in range(anchors.start[item], anchors.start[item + 1]):
                    pair_min[anchors.second[at]] = anchors.min_count[at]
            link, optional, width = frames[depth, LINK], frames[depth, OPTIONAL], np.int64(0)
            for at in range(met):
                other = seen[at]
                if counts[other] < min_count or sums[other] < min_weight or blocked[other]:
                    continue
                if choosing_anchor:
                    if pair_min[other]:
                        kept[width] = items.position[other] << 32 | other
                        width += 1
                elif counts[other] == count and kin_start[other] == kin_start[other + 1]:
                    links[link_top, ITEM], links[link_top, PARENT] = ~other, link
                    link, link_top, optional = link_top, link_top + 1, optional + 1
                else:
                    kept[width] = -counts[other] << 32 | other
                    width += 1
            sort(kept, width)
            for at in range(width):
                other, new = kept[at] & 0xFFFFFFFF, first + at
                slots[new, ITEM], slots[new, COUNT] = other, counts[other]
                slots[new, WEIGHT] = sums[other]
                slots[new, MIN_COUNT] = pair_min[other] if choosing_anchor else min_count
                slots[new, HANDLE] = words[other] if is_bitmap else -(base_paths > SHORT_BASE)
                slot_of[other] = new

            links[link_top, ITEM], links[link_top, PARENT] = item, link
            links[link_top, COUNT], links[link_top, WEIGHT] = count, slots[slot, WEIGHT]
            link_top += 1
            # Single items, and anchor pairs, are the database's to report.
            found += subsets(optional, max_size - size) - (size <= 1 + anchored)
            visits += 1
            if visits % 64 == 0 or not is_bitmap or found > budget:
                tallies[own] = found
                # All subsets that keep the first two items will be found as well.
                if tallies.sum() > budget or subsets(size - 2, size) > budget + 1:
                    return TOO_MANY, link_top
                if stop[0]:
                    return STOPPED, link_top

            top = frames[depth, NODES]
            if not is_bitmap and width > 1 and size + 1 < max_size:
                if base_paths <= SHORT_BASE:
                    _base_to_bitmaps(nodes, weights, head, slots, slot_of, paths)
                else:
                    top = _base_to_tree(nodes, weights, head, steps, space, top, slot_of, kept)
                    if top < 0:
                        return FULL, link_top
            for at in range(met):
                other = seen[at]
                counts[other], sums[other], slot_of[other] = 0, 0, -1
            if choosing_anchor:
                for at in range(anchors.start[item], anchors.start[item + 1]):
                    pair_min[anchors.second[at]] = 0
            if size >= MAX_DEPTH:
                return TOO_MANY, link_top
            depth += 1
            frames[depth, FIRST], frames[depth, NODES] = first, top
            frames[depth, CURSOR] = frames[depth, END] = first + width
            frames[depth, LINK], frames[depth, OPTIONAL] = link_top - 1, optional
            frames[depth, IS_BITMAP] = is_bitmap or base_paths <= SHORT_BASE
    tallies[own] = found
    return DONE, link_top
