"""Searches a wave on all cores, each thread in arrays that grow when they are full."""

from types import ModuleType

import numpy as np

from sqlminer.errors import DoesNotFit
from sqlminer.kernel import bases, search
from sqlminer.kernel.compiled import Ints
from sqlminer.kernel.resources import Resources
from sqlminer.kernel.waves import Wave

_FIRST_ROOM = 2**22
# Most of the arrays are barely used at any one room; memory that is not written to costs nothing.
_BYTES_PER_ROOM = 24


class TooMany(Exception):
    """The budget is spent. Says how far the search had got."""

    def __init__(self, labels: list[int], count: int) -> None:
        super().__init__(labels, count)  # which lets it be pickled
        self.labels, self.count = labels, count


def mine(
    method: ModuleType,
    wave: Wave,
    items: search.Items,
    asked: search.Question,
    resources: Resources,
) -> list[Ints]:
    """Arrays of links. The method is search.py, closed.py or valuable.py.

    Each has its own loop over leaders, since Numba cannot cache a function that takes another.
    """
    turn, most = np.zeros(1, np.int64), resources.memory // resources.threads // _BYTES_PER_ROOM

    def work() -> tuple[list[Ints], Exception | None, Ints]:
        room, again, found, labels = min(_FIRST_ROOM, most), -1, [], len(items.count)
        while True:
            shapes = (room // 4 + 1, 5), (labels + 1, 8), (room // 2, 4)  # slots, frames, links
            stack = tuple(np.empty(shape, np.int64) for shape in shapes)
            arrays = method.arrays(stack, room, labels, asked)
            floors = getattr(arrays, "floors", asked.floors)  # only search.py raises them
            status, links, at = method.mine(wave, items, asked, arrays, turn, again)
            found.append(arrays.links[:links].copy())  # a view would keep all the room
            if status in (search.DONE, search.STOPPED):
                return found, None, floors
            if status == search.TOO_MANY or (not links and room >= most):
                asked.stop[0] = 1
                failure = _too_many(found[-1]) if status == search.TOO_MANY else DoesNotFit()
                return found, failure, floors
            # A class may only have lacked the room that others had taken.
            room, again = room if links else min(4 * room, most), at
            del arrays, stack

    try:
        results = resources.on_every_core(work, stop=lambda: asked.stop.fill(1))
    except MemoryError:
        raise DoesNotFit from None
    asked.stop[0] = 0
    if failures := [failure for _, failure, _ in results if failure]:
        raise max(failures, key=lambda failure: len(getattr(failure, "labels", ())))
    for _, _, floors in results:  # one thread may have written over another's
        np.maximum(asked.floors, floors, out=asked.floors)
    return [links for found, _, _ in results for links in found if len(links)]


def _too_many(links: Ints) -> TooMany:
    labels, link = [], len(links) - 1
    while link >= 0:
        item, link = links[link, bases.ITEM].item(), links[link, bases.PARENT]
        labels.append(max(item, ~item))
    return TooMany(labels, int(links[-1, bases.COUNT]))
