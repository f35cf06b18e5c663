"""Bitmaps over one leader's baskets, and what is read off them for the itemsets that it leads."""

from typing import NamedTuple

from sqlminer.kernel.compiled import Ints, bit_count, compiled, prefetch, subroutine, u
from sqlminer.kernel.waves import LENGTH, SHIFT, Wave


class Wanted(NamedTuple):
    """In order of their leaders. Itemset i is labels[ends[i]:ends[i + 1]]."""

    ends: Ints
    labels: Ints
    #: If not empty, each itemset's first and last cell: it is counted once, over that window.
    firsts: Ints
    lasts: Ints


class Cells(NamedTuple):
    """By basket key; each may be empty."""

    #: From 0, or -1 for a basket that is in none.
    cell: Ints
    number: int
    #: A weight or a value, to add up over the baskets that hold an itemset.
    amounts: Ints


class Work(NamedTuple):
    #: The leader's baskets in order of their cells; its cells; and where each one's baskets end.
    places: Ints
    cells: Ints
    cell_ends: Ints
    #: Bitmap 0 is the itemset's, and the others its items', by `slot_of` their labels.
    words: Ints
    slot_of: Ints
    sizes: Ints
    amounts: Ints


@subroutine
def _lay_out(
    wave: Wave, wanted: Wanted, first: int, last: int, cells: Cells, work: Work
) -> tuple[int, int, int]:
    """The bitmaps for the leader of itemset `first`. Returns where its itemsets end, and its number
    of baskets and of cells.
    """
    leader, end, baskets = wanted.labels[wanted.ends[first + 1] - 1], first, wave.baskets
    while end < last and wanted.labels[wanted.ends[end + 1] - 1] == leader:
        end += 1
    places, sizes = wave.places[wave.starts[leader] : wave.starts[leader + 1]], work.sizes
    sizes[:] = 0
    for at in range(len(places)):
        prefetch(baskets, places[u(min(at + 16, len(places) - 1))] >> SHIFT)
        work.cell_ends[at] = baskets[u(places[at] >> SHIFT)]
    for at in range(len(places)):
        work.cells[at] = cells.cell[u(work.cell_ends[at])] if len(cells.cell) else 0
        sizes[u(work.cells[at] + 1)] += 1
    held = used = 0
    for cell in range(1, len(sizes)):
        sizes[cell], held = held, held + sizes[cell]
    for at in range(len(places)):
        cell = u(work.cells[at] + 1)
        if cell:
            work.places[u(sizes[cell])] = places[at]
            if len(cells.amounts):
                work.amounts[u(sizes[cell])] = cells.amounts[u(work.cell_ends[at])]
            sizes[cell] += 1
    work.cell_ends[0] = 0
    for cell in range(1, len(sizes)):
        if sizes[cell] > work.cell_ends[used]:
            work.cells[used], work.cell_ends[used + 1] = cell - 1, sizes[cell]
            used += 1

    width = top = (held + 63) // 64
    members = wanted.labels[wanted.ends[first] : wanted.ends[end]]
    for label in members:
        if not work.slot_of[label]:
            work.slot_of[label], top = top, top + width
    work.words[:top] = 0
    for at in range(held):
        prefetch(baskets, work.places[u(min(at + 8, held - 1))] >> SHIFT)
        start, word, bit = work.places[at] >> SHIFT, at >> 6, u(1) << u(at & 63)
        work.words[u(work.slot_of[leader] + word)] |= bit
        for label in baskets[start + 1 : start + (work.places[at] & LENGTH)]:
            work.words[u(work.slot_of[label] + word)] |= bit
    return end, held, used


@subroutine
def _match(wanted: Wanted, itemset: int, width: int, work: Work) -> None:
    words = work.words
    words[:width] = ~u(0)
    for label in wanted.labels[wanted.ends[itemset] : wanted.ends[itemset + 1]]:
        theirs = u(work.slot_of[label])
        for at in range(width):
            words[at] &= words[theirs + u(at)]


@subroutine
def _between(work: Work, start: int, end: int) -> tuple[int, int]:
    """The count and the amount of the itemset's baskets in a range of the leader's."""
    count = amount = 0
    for at in range(start >> 6, (end + 63) >> 6):
        word = work.words[u(at)]
        if at == start >> 6:
            word &= ~u(0) << u(start & 63)
        if at == end >> 6:
            word &= ~(~u(0) << u(end & 63))
        count += bit_count(word)
        while word and len(work.amounts):
            amount += work.amounts[u(64 * at + bit_count(~word & (word - u(1))))]
            word &= word - u(1)
    return count, amount


@subroutine
def _cells_before(work: Work, used: int, cell: int) -> int:
    low, high = 0, used
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if work.cells[middle] < cell else (low, middle)
    return low


@compiled
def count_cells(
    wave: Wave, wanted: Wanted, first: int, last: int, cells: Cells, work: Work, rows: Ints
) -> int:
    row, windows = 0, len(wanted.firsts) > 0
    while first < last:
        end, held, used = _lay_out(wave, wanted, first, last, cells, work)
        for itemset in range(first, end):
            _match(wanted, itemset, (held + 63) // 64, work)
            for at in range(min(used, 1) if windows else used):
                low, high = at, at + 1
                if windows:
                    low = _cells_before(work, used, wanted.firsts[itemset])
                    high = _cells_before(work, used, wanted.lasts[itemset] + 1)
                count, amount = _between(work, work.cell_ends[low], work.cell_ends[high])
                if count:
                    rows[row, 0], rows[row, 1] = itemset, work.cells[at]
                    rows[row, 2], rows[row, 3] = count, amount
                    row += 1
        for label in wanted.labels[wanted.ends[first] : wanted.ends[end]]:
            work.slot_of[label] = 0
        first = end
    return row


@compiled
def add_values(
    wave: Wave, wanted: Wanted, first: int, last: int, cells: Cells, work: Work,
    worth: Ints, ends: Ints, wholes: Ints, parts: Ints,
) -> None:  # fmt: skip
    """An item's values are in `worth`, in the order of its bits, up to `ends` of its label."""
    words = work.words
    while first < last:
        end, held, _ = _lay_out(wave, wanted, first, last, cells, work)
        width, top = (held + 63) // 64, 0
        members = wanted.labels[wanted.ends[first] : wanted.ends[end]]
        for label in members:
            ends[label] = -1
        for label in members:
            if ends[label] < 0:
                ends[label] = top
                for word in words[work.slot_of[label] : work.slot_of[label] + width]:
                    top += bit_count(word)
        for basket in range(held):
            place, ahead = work.places[basket], work.places[min(basket + 8, held - 1)] >> SHIFT
            prefetch(wave.baskets, ahead)
            prefetch(wave.values, ahead)
            prefetch(wave.values, ahead + 8)
            for at in range((place >> SHIFT) + 1, (place >> SHIFT) + (place & LENGTH) + 1):
                label = wave.baskets[u(at)]
                is_wanted = work.slot_of[label] > 0
                worth[u(ends[label] if is_wanted else top)] = wave.values[u(at)]
                ends[label] += is_wanted
        for itemset in range(first, end):
            _match(wanted, itemset, width, work)
            wholes[itemset] = _between(work, 0, held)[1]
            for member in range(wanted.ends[itemset], wanted.ends[itemset + 1]):
                label, total = wanted.labels[member], 0
                start = ends[label]
                for at in range(width - 1, -1, -1):
                    word, theirs = words[u(at)], words[u(work.slot_of[label] + at)]
                    start -= bit_count(theirs)
                    while word:
                        total += worth[u(start + bit_count(theirs & ~word & (word - u(1))))]
                        word &= word - u(1)
                parts[member] = total
        for label in members:
            work.slot_of[label] = 0
        first = end


@compiled
def count_distinct(
    wave: Wave,
    wanted: Wanted,
    first: int,
    last: int,
    cells: Cells,
    work: Work,
    seen: Ints,
    found: Ints,
) -> None:
    """How many different amounts each itemset's baskets have."""
    while first < last:
        end, held, _ = _lay_out(wave, wanted, first, last, cells, work)
        for itemset in range(first, end):
            _match(wanted, itemset, (held + 63) // 64, work)
            for at in range((held + 63) // 64):
                word = work.words[at]
                while word:
                    amount = u(work.amounts[u(64 * at + bit_count(~word & (word - u(1))))])
                    found[itemset] += seen[amount] != itemset + 1
                    seen[amount], word = itemset + 1, word & (word - u(1))
        for label in wanted.labels[wanted.ends[first] : wanted.ends[end]]:
            work.slot_of[label] = 0
        first = end
