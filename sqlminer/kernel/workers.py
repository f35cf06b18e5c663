"""Searches a wave on all cores, each thread in arrays that grow when they are full."""

from collections.abc import Callable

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
        self.labels, self.count = labels, count


def mine(
    method: Callable[..., tuple[int, int, int]],
    wave: Wave,
    items: search.Items,
    asked: search.Question,
    resources: Resources,
) -> list[Ints]:
    """Arrays of links. The method is the `mine` of search.py, closed.py or valuable.py.

    Each has its own loop over leaders, since Numba cannot cache a function that takes another.
    """
    turn, most = np.zeros(1, np.int64), resources.memory // resources.threads // _BYTES_PER_ROOM

    def work() -> tuple[list[Ints], Exception | None, Ints]:
        room, again, found = min(_FIRST_ROOM, most), -1, []
        while True:
            arrays = _arrays(room, items, asked)
            status, links, at = method(wave, items, asked, arrays, turn, again)
            found.append(arrays.links[:links].copy())  # a view would keep all the room
            if status in (search.DONE, search.STOPPED):
                return found, None, arrays.floors
            if status == search.TOO_MANY or (not links and room >= most):
                asked.stop[0] = 1
                failure = _too_many(found[-1]) if status == search.TOO_MANY else DoesNotFit()
                return found, failure, arrays.floors
            # A class may only have lacked the room that others had taken.
            room, again = room if links else min(4 * room, most), at
            del arrays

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


def _arrays(room: int, items: search.Items, asked: search.Question) -> search.Work:
    def ints(*shape: int) -> Ints:
        return np.empty(shape, np.int64)

    def by_label() -> Ints:
        return np.zeros(len(items.count), np.int64)

    paths = room // 2 + 2
    return search.Work(
        bases.Base(
            np.empty(room, np.uint32), ints(paths), ints(paths), by_label(), by_label(), by_label()
        ),
        bases.Bitmaps(np.empty(room, np.uint64), ints(room // 64 + 1), ints(room), ints(32)),
        nodes=ints(room // 2, 5),
        children=np.empty(2 * room, np.int32),
        slots=ints(room // 4 + 1, 5),
        frames=ints(len(items.count) + 1, 8),
        links=ints(room // 2, 4),
        barred=by_label(),
        spare=by_label(),
        histogram=np.zeros(asked.histogram_starts[-1], np.int64),
        floors=asked.floors.copy(),
        reached=np.zeros_like(asked.floors),
    )


def _too_many(links: Ints) -> TooMany:
    labels, link = [], len(links) - 1
    while link >= 0:
        item, link = links[link, bases.ITEM].item(), links[link, bases.PARENT]
        labels.append(max(item, ~item))
    return TooMany(labels, int(links[-1, bases.COUNT]))
