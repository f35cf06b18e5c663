"""Next purchases: the steps `followed` and `next_counts` of sql/model/next_purchases.sql, an item at a time.

Each of the item's partners has a counter in an array, where SQL needs a hash table of all pairs.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sqlminer.kernel.compiled import Ints, bit_count, compiled, u


class Join(NamedTuple):
    """Rows about items, each joined to the rows about partners from its `first` up to its `end`."""

    #: Where each item's rows start.
    starts: Ints
    values: Ints
    firsts: Ints
    ends: Ints
    partners: Ints
    partner_values: Ints


def rules(
    words: Join, habits: Join, min_counts: Ints, units: Ints
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """For each item: the partners that reach its least count, their counts, and those expected."""
    counts, sums, seen = np.zeros((3, words.partners.max() + 2), np.int64)
    for item, (least, unit) in enumerate(zip(min_counts, units, strict=True)):
        met = seen[: _count(words, item, counts, seen)]
        partners = met[counts[met] >= least]
        if len(partners):
            sums[partners] = 0  # the other sums are not read
            _expect(habits, item, unit, sums)
        yield partners, counts[partners], sums[partners] / unit
        counts[met] = 0


@compiled
def _count(words: Join, item: int, counts: Ints, seen: Ints) -> int:
    met = 0
    for row in range(words.starts[item], words.starts[item + 1]):
        word = words.values[row]
        for at in range(words.firsts[row], words.ends[row]):
            partner = words.partners[u(at)]
            shared = bit_count(word & words.partner_values[u(at)])
            seen[u(met)] = partner
            met += (shared > 0) & (counts[u(partner)] == 0)
            counts[u(partner)] += shared
    return met


@compiled
def _expect(habits: Join, item: int, unit: float, sums: Ints) -> None:
    for row in range(habits.starts[item], habits.starts[item + 1]):
        occasions = habits.values[row]
        for at in range(habits.firsts[row], habits.ends[row]):
            share = habits.partner_values[u(at)]
            sums[u(habits.partners[u(at)])] += np.int64(occasions * share * unit)
