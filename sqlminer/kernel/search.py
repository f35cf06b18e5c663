"""FP-Growth with perfect extensions and a switch to bitmaps, one leader's class at a time.

The search is depth first, the commonest item first. A *frame* is one pattern base and its slots.
All that grows lives in arrays of the caller's; when one is full, the class is searched again.

A result is a *link* to the itemset that it extends. An *optional* link is a perfect extension:
an item that is in every basket of the itemset, so that adding it changes no count. Such items
leave the search, and `expand` adds every subset of them afterwards.
"""

from typing import NamedTuple

import numpy as np

from sqlminer.kernel import bases
from sqlminer.kernel.bases import COUNT, FULL, HANDLE, ITEM, MIN_COUNT, PARENT, WEIGHT
from sqlminer.kernel.compiled import Ints, compiled, fetch_add, subroutine
from sqlminer.kernel.waves import Wave

DONE, TOO_MANY, STOPPED = range(3)
# Columns of frames, and their kinds.
FIRST, CURSOR, END, KIND, LINK, OPTIONAL, TOP, NODES = range(8)
ROOT, TREE, BITMAPS = range(3)
#: An itemset this long has more subsets than any budget allows.
MAX_DEPTH = 66
NEVER = 2**62
#: The slots, frames and links that every search has.
Stack = tuple[Ints, Ints, Ints]


class Items(NamedTuple):
    """By label."""

    count: Ints  # type: ignore[assignment]
    weight: Ints
    min_count: Ints
    min_weight: Ints
    #: Only items of lower rank follow a leader.
    rank: Ints
    group: Ints
    #: The items that it may not share an itemset with are clashes[clash_starts[i]:clash_starts[i + 1]].
    clash_starts: Ints
    clashes: Ints
    #: Likewise, where two items fix a class: its second items, and the least count of each.
    anchor_starts: Ints
    seconds: Ints
    anchor_counts: Ints


class Question(NamedTuple):
    min_size: int
    max_size: int
    #: The most itemsets to find; or, if not 0, the K of a search for the top K.
    room: int
    top: int
    #: By group: its range of labels; where its histogram starts; a count that all must reach.
    label_starts: Ints
    histogram_starts: Ints
    floors: Ints
    basket_weights: Ints
    #: Shared by the threads: the itemsets so far, and whether to stop.
    spent: Ints
    stop: Ints
    #: For closed.py: whether to keep only maximal itemsets. For valuable.py: the least value, by group.
    maximal: bool
    min_values: Ints
    #: For valuable.py, and shared by the threads: how many more lines it may read without a result.
    patience: Ints


class Work(NamedTuple):
    """One thread's arrays."""

    slots: Ints
    frames: Ints
    links: Ints
    base: bases.Base
    maps: bases.Bitmaps
    nodes: Ints
    children: Ints
    #: By label: whether it clashes with the item at hand.
    barred: Ints
    #: For the top K: itemsets by count; and by group, this thread's floor and how many reach it.
    histogram: Ints
    floors: Ints
    reached: Ints


def arrays(stack: Stack, room: int, labels: int, asked: Question) -> Work:
    base, maps = bases.arrays(room, labels)
    return Work(
        *stack, base=base, maps=maps,
        nodes=np.empty((room // 2, 5), np.int64), children=np.empty(2 * room, np.int32),
        barred=np.zeros(labels, np.int64), histogram=np.zeros(asked.histogram_starts[-1], np.int64),
        floors=asked.floors.copy(), reached=np.zeros_like(asked.floors),
    )  # fmt: skip


@compiled
def mine(
    wave: Wave, items: Items, asked: Question, work: Work, turn: Ints, again: int
) -> tuple[int, int, int]:
    """Takes leaders until none is left, after the one to search `again`, if any.

    Returns a status, the number of links, and the leader that it stopped at.
    """
    links, at = 0, again if again >= 0 else fetch_add(turn, 1)
    while at < len(wave.leaders):
        status, end = _class(wave, wave.leaders[at], items, asked, work, links)
        if status != DONE:
            return status, links if status == FULL else end, at
        links, at = end, fetch_add(turn, 1)
    return DONE, links, at


@subroutine
def _class(
    wave: Wave, leader: int, items: Items, asked: Question, work: Work, link: int
) -> tuple[int, int]:
    base, maps, slots, frames, links = work.base, work.maps, work.slots, work.frames, work.links
    group, least_weight = items.group[leader], items.min_weight[leader]
    lowest, beyond = asked.label_starts[group], asked.label_starts[group + 1]
    weighted, anchored = len(asked.basket_weights) > 0, len(items.anchor_starts) > 0
    slots[0, ITEM], slots[0, MIN_COUNT] = leader, items.min_count[leader]
    slots[0, COUNT], slots[0, WEIGHT] = items.count[leader], items.weight[leader]
    frames[0, :] = 0
    frames[0, END], frames[0, KIND], frames[0, LINK] = 1, ROOT, -1
    depth = width = found = reported = volume = paths = 0
    status = DONE
    while depth >= 0:
        first, slot, end = frames[depth, FIRST], frames[depth, CURSOR], frames[depth, END]
        if slot == end:
            depth -= 1
            continue
        frames[depth, CURSOR] += 1
        item, count, kind = slots[slot, ITEM], slots[slot, COUNT], frames[depth, KIND]
        least = max(slots[slot, MIN_COUNT], asked.floors[group])
        if count < least:
            continue
        if asked.stop[0]:
            return STOPPED, link
        followers = beyond - lowest if kind == ROOT else slot - first
        top, nodes = frames[depth, TOP], frames[depth, NODES]
        if end + followers > len(slots) or link + followers >= len(links):
            status = FULL
            break

        # The items that are frequent with this one.
        last = end
        if followers and depth + 1 < asked.max_size:
            if kind == BITMAPS:
                if top + followers * width > len(maps.words):
                    status = FULL
                    break
                last = bases.intersect(
                    maps, width, top, slots, first, slot, end, least, least_weight, weighted
                )
                top += (last - end) * width
            else:
                if kind == ROOT:
                    volume, paths = bases.gather(wave, leader, asked.basket_weights, base)
                else:
                    volume, paths = bases.climb(work.nodes, slots[slot, HANDLE], base)
                if volume == FULL:
                    status = FULL
                    break
                labels = lowest, beyond if kind == ROOT else item
                last = bases.frequent(
                    base, volume, labels, least, least_weight, weighted, slots, end
                )

        # Some may not follow it, and those that are in all its baskets leave the search.
        parent, optional, kept = frames[depth, LINK], frames[depth, OPTIONAL], end
        anchoring = anchored and kind == ROOT
        anchor = items.anchor_starts[leader] if anchoring else 0
        for at in range(items.clash_starts[item], items.clash_starts[item + 1]):
            work.barred[items.clashes[at]] = 1
        for other in range(end, last):
            label, needs = slots[other, ITEM], slots[slot, MIN_COUNT]
            if work.barred[label] or items.rank[label] >= items.rank[leader]:
                continue
            if anchoring:
                while anchor < items.anchor_starts[leader + 1] and items.seconds[anchor] < label:
                    anchor += 1
                if anchor == items.anchor_starts[leader + 1] or items.seconds[anchor] > label:
                    continue
                needs = items.anchor_counts[anchor]
            elif (
                slots[other, COUNT] == count
                and items.clash_starts[label] == items.clash_starts[label + 1]
            ):
                parent, link = link, add_link(links, link, ~label, parent, 0, 0)
                optional += 1
                continue
            for field in range(MIN_COUNT):
                slots[kept, field] = slots[other, field]
            slots[kept, MIN_COUNT] = needs
            kept += 1
        for at in range(items.clash_starts[item], items.clash_starts[item + 1]):
            work.barred[items.clashes[at]] = 0

        link = add_link(links, link, item, parent, count, slots[slot, WEIGHT])
        itemsets = subsets(optional, asked.min_size - depth - 1, asked.max_size - depth - 1)
        if asked.top:
            _raise_floor(asked, work, group, count, itemsets)
        else:
            found += min(itemsets, asked.room + 1)
            if found - reported > min(4096, asked.room):
                spent, reported = fetch_add(asked.spent, found - reported) + found - reported, found
                if spent > asked.room:
                    return TOO_MANY, link
        if kept == end:
            continue
        if depth + 1 == MAX_DEPTH:
            return TOO_MANY, link

        if kind != BITMAPS and kept > end + 1 and depth + 2 < asked.max_size:
            if bases.tree_pays(slots[end:kept], count, paths, weighted):
                kind = TREE
                nodes = bases.plant(
                    base, volume, slots[end:kept], weighted, work.nodes, nodes, work.children
                )
            else:
                kind = BITMAPS
                width = bases.spread(base, volume, paths, slots[end:kept], weighted, maps)
                top = (kept - end + 1) * width
            if nodes == FULL or width == FULL:
                status = FULL
                break
        depth += 1
        open_frame(frames, depth, end, end, kept, link - 1, top)
        frames[depth, KIND], frames[depth, OPTIONAL] = max(kind, TREE), optional
        frames[depth, NODES] = nodes
    if status == FULL:
        fetch_add(asked.spent, -reported)
    elif fetch_add(asked.spent, found - reported) + found - reported > asked.room and found:
        return TOO_MANY, link
    return status, link


@subroutine
def open_frame(
    frames: Ints, at: int, first: int, cursor: int, end: int, link: int, top: int
) -> None:
    frames[at, FIRST], frames[at, CURSOR], frames[at, END] = first, cursor, end
    frames[at, LINK], frames[at, TOP] = link, top


@subroutine
def add_link(links: Ints, at: int, item: int, parent: int, count: int, weight: int) -> int:
    """Returns the place of the next."""
    links[at, ITEM], links[at, PARENT] = item, parent
    links[at, COUNT], links[at, WEIGHT] = count, weight
    return at + 1


@subroutine
def subsets(items: int, fewest: int, most: int) -> int:
    """The ways to choose from `fewest` to `most` of some items; or NEVER / 4, if that is less."""
    total, ways = 0.0, 1.0
    for chosen in range(min(items, most) + 1):
        total += ways * (chosen >= fewest)
        if total > NEVER / 4:
            return NEVER // 4
        ways = ways * (items - chosen) / (chosen + 1)
    return int(total)


@subroutine
def _raise_floor(asked: Question, work: Work, group: int, count: int, itemsets: int) -> None:
    """To the K-th best count that this thread has seen, or above it if over 10 K itemsets tie."""
    histogram = work.histogram[asked.histogram_starts[group] :]
    floor, reached = work.floors[group], work.reached[group]
    itemsets = min(itemsets, 10 * asked.top + 1)
    if count >= floor:
        histogram[count] += itemsets
        reached += itemsets
    while (
        floor < asked.floors[group]
        or reached - histogram[floor] >= asked.top
        or reached > 10 * asked.top
    ):
        reached -= histogram[floor]
        floor += 1
    work.floors[group], work.reached[group] = floor, reached
    if floor > asked.floors[group]:
        asked.floors[group] = floor
