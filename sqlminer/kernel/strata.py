"""Counts a slice's items by the stratum of their baskets, as sql/strata.sql defines it."""

import numpy as np

from sqlminer.kernel.compiled import Ints, compiled, u
from sqlminer.kernel.flat import Slice

_ITEM = 0xFFFFFFFF


def counts(slice: Slice, sizing: Ints, wanted: Ints, months: Ints) -> Ints:
    """Rows of unit, stratum and count; a group's item 0 counts the baskets.

    By item: whether it adds to a basket's size, and whether to count it. By key, if any: the month.
    """
    sizes, groups = np.zeros(len(slice.keys), np.int32), np.zeros(len(slice.keys), np.int32)
    _measure(slice, sizing, sizes, groups)
    # Months before year 0 are negative, and a stratum is used as an index.
    earliest = int(months.min(initial=0))
    # frexp gives the number of bits; stratum 0 is none.
    strata = np.frexp(np.maximum(sizes, 1) - 1)[1] + (
        32 * (months[slice.keys] - earliest) * (sizes > 1) if len(months) else 0
    )
    strata = strata.astype(np.int64)
    cells, baskets = np.unique(groups.astype(np.int64) << 32 | strata, return_counts=True)
    seen, places = np.unique(cells & _ITEM), np.zeros(strata.max() + 1, np.uint32)
    places[seen] = np.arange(len(seen))
    rows = np.empty((min(slice.ends[-1], len(seen) * len(slice.units)), 3), np.int64)
    used = _count(slice, wanted, places[strata], seen, np.zeros(len(seen), np.int64), rows)
    rows = np.concatenate([rows[:used], np.stack([cells & ~_ITEM, cells & _ITEM, baskets], 1)])
    rows = rows[rows[:, 1] > 0]
    rows[:, 1] += 32 * earliest
    return rows


@compiled
def _measure(slice: Slice, sizing: Ints, sizes: Ints, groups: Ints) -> None:
    for at in range(len(slice.units)):
        adds, group = sizing[slice.units[at] & _ITEM], slice.units[at] >> 32
        for basket in slice.baskets[slice.ends[at] : slice.ends[at + 1]]:
            sizes[basket] += adds
            groups[basket] = group


@compiled
def _count(
    slice: Slice, wanted: Ints, place_of: Ints, strata: Ints, tally: Ints, rows: Ints
) -> int:
    row = 0
    for at in range(len(slice.units)):
        baskets = slice.baskets[slice.ends[at] : slice.ends[at + 1]]
        if wanted[slice.units[at] & _ITEM]:
            for basket in baskets:
                tally[place_of[basket]] += 1
            by_basket = len(baskets) < len(strata)
            for step in range(min(len(baskets), len(strata))):
                place = u(place_of[baskets[step]]) if by_basket else u(step)
                if tally[place]:
                    rows[row, 0], rows[row, 1], rows[row, 2] = (
                        slice.units[at],
                        strata[place],
                        tally[place],
                    )
                    row, tally[place] = row + 1, 0
    return row
