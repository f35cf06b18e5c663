"""Closed or maximal itemsets, found without listing the rest (after DCI-Closed and MAFIA).

The search is that of search.py, on bitmaps of whole baskets. An item that is in all of an itemset's
baskets joins it at once. If that item's turn comes later, or in another class, then so does every
closed superset's, and the branch is cut. A link of count 0 is only a step towards a result.
"""

from typing import NamedTuple

from sqlminer.kernel import bases, search
from sqlminer.kernel.bases import COUNT, FULL, HANDLE, ITEM
from sqlminer.kernel.compiled import Ints, bit_count, compiled, fetch_add, subroutine, u
from sqlminer.kernel.search import CURSOR, END, FIRST, LINK, TOP, Items, Question, Stack
from sqlminer.kernel.waves import Wave

#: A frame's slots from END up to this cannot extend it, but may rule a branch out.
BEYOND = 3


class Work(NamedTuple):
    slots: Ints
    frames: Ints
    links: Ints
    base: bases.Base
    maps: bases.Bitmaps


def arrays(stack: Stack, room: int, labels: int, asked: Question) -> Work:
    return Work(*stack, *bases.arrays(room, labels))


@compiled
def mine(
    wave: Wave, items: Items, asked: Question, work: Work, turn: Ints, again: int
) -> tuple[int, int, int]:
    links, at = 0, again if again >= 0 else fetch_add(turn, 1)
    while at < len(wave.leaders):
        status, end = _class(wave, wave.leaders[at], items, asked, work, links)
        if status != search.DONE:
            return status, links if status == FULL else end, at
        links, at = end, fetch_add(turn, 1)
    return search.DONE, links, at


@subroutine
def _class(
    wave: Wave, leader: int, items: Items, asked: Question, work: Work, link: int
) -> tuple[int, int]:
    slots, frames, links, base, maps = work
    group, least, count = items.group[leader], items.min_count[leader], items.count[leader]
    labels = asked.label_starts[group], asked.label_starts[group + 1]
    volume, paths = bases.gather(wave, leader, asked.basket_weights, base)
    if volume == FULL or labels[1] - labels[0] >= min(len(slots), len(links) - link):
        return FULL, link
    last = bases.frequent(base, volume, labels, least, 0, False, slots, 0)
    own = 0
    for slot in range(last):
        own += slots[slot, ITEM] < leader
        if slots[slot, ITEM] > leader and slots[slot, COUNT] == count:
            return search.DONE, link
    width = bases.spread(base, volume, paths, slots[:last], False, maps)
    if width == FULL:
        return FULL, link
    # The leader is the one slot of the first frame that may be taken.
    depth = found = 0
    search.open_frame(frames, 0, 0, own, own + 1, -1, (last + 1) * width)
    frames[0, BEYOND] = last
    while depth >= 0:
        first, slot = frames[depth, FIRST], frames[depth, CURSOR]
        end, top = frames[depth, BEYOND], frames[depth, TOP]
        if slot == frames[depth, END]:
            depth -= 1
            continue
        frames[depth, CURSOR] += 1
        if asked.stop[0]:
            return search.STOPPED, link
        followers, count, handle = slot - first, slots[slot, COUNT], slots[slot, HANDLE]
        if (
            end + followers > len(slots)
            or link + followers >= len(links)
            or top + (followers + 1) * width > len(maps.words)
        ):
            return FULL, link
        if _is_covered(work, depth, handle, count, width):
            continue
        last = bases.intersect(maps, width, top, slots, first, slot, end, least, 0, False)
        top += (last - end) * width

        start, parent, kept, joint = link, frames[depth, LINK], end, count
        if asked.maximal:  # if all the followers fit at once, no smaller set of them is maximal
            joint = _count_all(work, handle, end, last, top, width)
        for other in range(end, last):
            if slots[other, COUNT] == count or (asked.maximal and joint >= least):
                parent, link = link, search.add_link(links, link, slots[other, ITEM], parent, 0, 0)
            else:
                for field in (ITEM, COUNT, HANDLE):
                    slots[kept, field] = slots[other, field]
                kept += 1
        is_result = not asked.maximal or (
            kept == end and not _is_extended(work, depth, top, least, width)
        )
        link = search.add_link(links, link, slots[slot, ITEM], parent, joint * is_result, 0)
        found += is_result
        if found + asked.spent[0] > asked.room and is_result:
            return search.TOO_MANY, link
        if kept > end:
            depth += 1
            search.open_frame(frames, depth, end, end, kept, link - 1, top)
            frames[depth, BEYOND] = kept
        elif not is_result:
            link = start
    spent = fetch_add(asked.spent, found) + found
    return search.TOO_MANY if spent > asked.room and found else search.DONE, link


@subroutine
def _is_covered(work: Work, depth: int, handle: int, count: int, width: int) -> bool:
    """Whether an item whose turn is still to come is in all of a bitmap's baskets."""
    words, start = work.maps.words, 0
    while start < width and not words[u(handle + start)]:
        start += 1
    for level in range(depth, -1, -1):
        for slot in range(work.frames[level, CURSOR], work.frames[level, BEYOND]):
            if work.slots[slot, COUNT] >= count:
                theirs, at = work.slots[slot, HANDLE], start
                while at < width and not words[u(handle + at)] & ~words[u(theirs + at)]:
                    at += 1
                if at == width:
                    return True
    return False


@subroutine
def _is_extended(work: Work, depth: int, handle: int, least: int, width: int) -> bool:
    """Whether such an item is frequent with it."""
    words, shifts = work.maps.words, work.maps.shifts
    for level in range(depth, -1, -1):
        for slot in range(work.frames[level, CURSOR], work.frames[level, BEYOND]):
            theirs, count = u(work.slots[slot, HANDLE]), 0
            for at in range(width):
                count += bit_count(words[u(handle) + u(at)] & words[theirs + u(at)]) << shifts[at]
            if count >= least:
                return True
    return False


@subroutine
def _count_all(work: Work, handle: int, first: int, last: int, top: int, width: int) -> int:
    """The baskets that a bitmap shares with all of some slots, left as a bitmap at `top`."""
    words, count = work.maps.words, 0
    for at in range(width):
        words[u(top) + u(at)] = words[u(handle) + u(at)]
    for slot in range(first, last):
        theirs = u(work.slots[slot, HANDLE])
        for at in range(width):
            words[u(top) + u(at)] &= words[theirs + u(at)]
    for at in range(width):
        count += bit_count(words[u(top) + u(at)]) << work.maps.shifts[at]
    return count
