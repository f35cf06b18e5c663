"""A task's share of a search on a cluster: some leaders, and baskets whose units are labels.

The baskets may lie on disk, and a wave takes as many leaders as fit the memory. A *heavy* leader does
not fit by itself. Its baskets are then searched as a shard of their own, led by its followers.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sqlminer.errors import DoesNotFit
from sqlminer.kernel import expand, search, standing, workers
from sqlminer.kernel.bases import COUNT, ITEM, PARENT
from sqlminer.kernel.compiled import Ints
from sqlminer.kernel.flat import NONE, Flat, Slice
from sqlminer.kernel.search import Items, Question
from sqlminer.kernel.waves import Layout

# For each item of a leader's baskets: in the wave, the base and its trees.
_BYTES_PER_LINE = 96
_NO_LINKS = np.empty((0, 4), np.int64)


@dataclass(frozen=True)
class Outcome:
    leaders: Ints
    #: None if they were too many to send before the budget is known to hold.
    links: list[Ints] | None
    itemsets: int
    floors: Ints
    failure: Exception | None = None


def mine(
    items: Items,
    asked: Question,
    most_links: int | None,
    flat: Flat[Slice],
    leaders: Ints,
    shards: int,
) -> Outcome:
    """`most_links` is for all the shards together."""
    # A process that serves several tasks may give them the same arrays.
    spent, stop = np.zeros((2, 1), np.int64)
    asked = asked._replace(spent=spent, stop=stop, floors=asked.floors.copy())
    try:
        links = list(_classes(flat, leaders, items, asked))
    except (workers.TooMany, DoesNotFit) as failure:  # Spark would only try again
        return Outcome(leaders, None, 0, asked.floors, failure)
    fit = most_links is None or sum(map(len, links)) * shards <= most_links
    return Outcome(leaders, links if fit else None, int(spent[0]), asked.floors)


def pairs(items: standing.Items, flat: Flat[Slice], leaders: Ints, shards: int) -> Ints:
    """The pairs that stand out; of a heavy leader, all that reach its least count."""
    layout, light, heavy = _sorted_out(flat, leaders, len(items.least))
    found = [np.empty((0, 3), np.int64), *standing.pairs(layout, items, light)]
    for leader in heavy:
        counts = _followers(flat, leader, len(items.least))
        met = np.flatnonzero(counts >= items.least[leader])
        found.append(np.stack([np.full(len(met), leader), met, counts[met]], 1))
    return np.concatenate(found)


def _classes(flat: Flat[Slice], leaders: Ints, items: Items, asked: Question) -> Iterator[Ints]:
    layout, light, heavy = _sorted_out(flat, leaders, len(items.count))
    for leader in heavy:
        yield _heavy_class(flat, leader, items, asked)
    for some in layout.split(light):
        yield from workers.mine(search, layout.wave(some), items, asked, flat.resources)


def _heavy_class(flat: Flat[Slice], leader: int, items: Items, asked: Question) -> Ints:
    count, group, spent = items.count[leader], items.group[leader], asked.spent[0]
    least = max(items.min_count[leader], asked.floors[group])
    if count < least:
        return _NO_LINKS
    counts = _followers(flat, leader, len(items.count)) * (asked.max_size > 1)
    optional, follows = np.flatnonzero(counts == count), (counts >= least) & (counts < count)
    too_many = workers.TooMany([leader, *optional.tolist()], int(count))
    below = asked._replace(min_size=asked.min_size - 1, max_size=asked.max_size - 1)
    tied = search.subsets(len(optional), below.min_size, below.max_size)
    if asked.top and tied > 10 * asked.top:
        asked.floors[group] = count + 1
        return _NO_LINKS
    if tied > asked.room:
        raise too_many

    own = np.zeros((len(optional) + 1, 4), np.int64)
    own[:, ITEM], own[:, PARENT] = [*~optional, leader], np.arange(len(own)) - 1
    own[-1, COUNT] = count
    within = items._replace(count=counts, min_count=np.full(len(counts), least))
    parts, end = [own], len(own)
    for links in _classes(_holding(flat, leader, follows), np.flatnonzero(follows), within, below):
        links[:, PARENT] = np.where(links[:, PARENT] < 0, len(own) - 1, links[:, PARENT] + end)
        parts.append(links)
        end += len(links)

    # The followers' search knew nothing of the optional items, so its itemsets are counted again.
    links, names = np.concatenate(parts), expand.Names(NONE, NONE, NONE, NONE, items.group)
    if (spent := spent + expand.running_totals(names, asked, links)[-1, 0]) > asked.room:
        raise too_many
    asked.spent[0] = 0 if asked.top else spent
    return links


def _sorted_out(flat: Flat[Slice], leaders: Ints, labels: int) -> tuple[Layout, Ints, Ints]:
    """The baskets' layout; the leaders that fit the memory; and the heavy ones."""
    counts, lines = _sizes(flat, labels)
    is_heavy = lines[leaders] > flat.resources.memory // _BYTES_PER_LINE
    units = np.arange(1, labels)
    return Layout(flat, units, units, counts), leaders[~is_heavy], leaders[is_heavy]


def _sizes(flat: Flat[Slice], labels: int) -> Ints:
    """By label: how many baskets hold it, and how many items those have."""

    def of_slice(slice: Slice) -> tuple[Ints, Ints]:
        lists = slice.baskets[: slice.ends[-1]]
        running = np.append(0, np.bincount(lists)[lists].cumsum())
        return slice.units, np.diff([slice.ends, running[slice.ends]])

    sizes = np.zeros((2, labels), np.int64)
    for units, more in flat.map(of_slice):
        sizes[:, units] += more
    return sizes


def _followers(flat: Flat[Slice], leader: int, labels: int) -> Ints:
    """By label: how many of a leader's baskets hold it, if it comes before the leader."""
    return _sizes(_holding(flat, leader, np.arange(labels) < leader), labels)[0]  # type: ignore[no-any-return]


def _holding(flat: Flat[Slice], leader: int, wanted: Ints) -> Flat[Slice]:
    """A leader's baskets, with only the wanted labels. A slice is cut whenever it is read."""

    def cut(get: Callable[[], Slice]) -> Slice:
        slice = get()
        lists, lengths = slice.baskets[: slice.ends[-1]], np.diff(slice.ends)
        holds = np.zeros(len(slice.keys), np.bool_)
        holds[lists[(slice.units == leader).repeat(lengths)]] = True
        kept = holds[lists] & wanted[slice.units].repeat(lengths)
        return slice._replace(ends=np.append(0, kept.cumsum())[slice.ends], baskets=lists[kept])

    return replace(flat, slices=[partial(cut, get) for get in flat.slices])
