"""Counts given sequences, and their reverses, by walking each basket down a tree of them.

See sql/model/sequences.sql for `reached` and `back`. Items go by labels, from 1, which are also the
tree's first nodes.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from sqlminer.kernel.compiled import Ints, compiled, subroutine, u
from sqlminer.kernel.flat import Flat, Runs, numbered, units_of

#: In place of a time that the basket does not reach; negated, going back.
_NEVER = 2**63 - 1


class Baskets(NamedTuple):
    """The lines of basket i are from ends[i] to ends[i + 1], in any order. Label 0 is none."""

    ends: Ints
    labels: Ints
    times: Ints
    keys: Ints


class _Nodes(NamedTuple):
    """Level after level. The children of node i are from starts[i] to starts[i + 1], by label."""

    labels: Ints
    parents: Ints
    starts: Ints
    #: The nodes from here on are the ones to count.
    first_leaf: int


class _Level(NamedTuple):
    """By sequence, in order of the ids. A parent is a place in the level before."""

    ids: Ints
    parents: Ints
    labels: Ints


class Tree:
    def __init__(self, sequence_id: Ints, group_id: Ints, item_id: Ints) -> None:
        """From the sequences of one item. The database numbers each level on its own."""
        order = np.argsort(sequence_id)
        units = units_of(group_id, item_id)[order]
        self._labels = np.argsort(units) + 1
        self._units = units[self._labels - 1]
        self._levels = [_Level(sequence_id[order], np.zeros_like(order), np.arange(len(order)) + 1)]

    def lay_out(self, runs: Runs) -> Baskets:
        numbers, keys = numbered(runs.keys.to_numpy())
        baskets = numbers[runs.opens.cumsum(dtype=np.int64) - 1]
        places, units = numbered(runs.units)
        order, labels = np.argsort(baskets, kind="stable"), self._label(units).astype(np.int32)
        ends = np.append(0, np.bincount(baskets).cumsum())
        return Baskets(ends, labels[places[order]], runs.values[order], keys)

    def grow(self, sequence_id: Ints, parent: Ints, group_id: Ints, item_id: Ints) -> None:
        """Adds a level."""
        order = np.argsort(sequence_id)
        parents = np.searchsorted(self._levels[-1].ids, parent[order])
        labels = self._label(units_of(group_id, item_id)[order])
        self._levels.append(_Level(sequence_id[order], parents, labels))

    def counts(self, baskets: Flat[Baskets]) -> list[Ints]:
        """The last level's ids, their counts and those of their reverses."""
        nodes, leaves = self._nodes()
        total = np.zeros((len(leaves), 2), np.int64)
        for counts in baskets.map(partial(_counted, nodes, len(self._labels) + 1)):
            total += counts
        return [self._levels[-1].ids[leaves], *total.T.copy()]

    def _label(self, units: Ints) -> Ints:
        return self._labels[np.searchsorted(self._units, units)]

    def _nodes(self) -> tuple[_Nodes, Ints]:
        """The last level, with only what leads to it; and each leaf's place in that level."""
        singles, *levels = self._levels
        kept = [np.arange(len(levels[-1].ids))]
        for level in reversed(levels[1:]):
            kept.insert(0, np.unique(level.parents[kept[0]]))
        node_of, labels = singles.labels, np.append(0, singles.labels)
        parents = np.full(len(labels), -1)
        for level, own in zip(levels, kept, strict=True):
            above = node_of[level.parents[own]]
            order = np.lexsort((level.labels[own], above))
            node_of, leaves = np.zeros(len(level.ids), np.int64), own[order]
            node_of[leaves] = len(labels) + np.arange(len(own))
            labels, parents = (
                np.append(labels, level.labels[leaves]),
                np.append(parents, above[order]),
            )
        starts = np.searchsorted(parents, np.arange(len(parents) + 1))
        return _Nodes(labels.astype(np.int32), parents, starts, len(labels) - len(leaves)), leaves


class _Work(NamedTuple):
    #: By label: its last line in this basket, plus 1, or 0; and whether a leaf was matched with it.
    heads: Ints
    used: Ints
    #: By line of this basket: the one before it with the same label, likewise.
    chain: Ints
    #: The labels of this basket, each once.
    held: Ints
    #: Rows of a node, `reached` and `back`.
    stack: Ints


def _counted(nodes: _Nodes, labels: int, baskets: Baskets) -> Ints:
    counts = np.zeros((len(nodes.labels) - nodes.first_leaf, 2), np.int32)
    longest = int(np.diff(baskets.ends).max())
    work = _Work(
        heads=np.zeros(labels, np.int32),
        used=np.zeros(labels, np.bool_),
        chain=np.empty(longest, np.int32),
        held=np.empty(longest, np.int32),
        stack=np.empty((nodes.first_leaf, 3), np.int64),
    )
    _count(baskets, nodes, work, counts)
    return counts


@compiled
def _count(baskets: Baskets, nodes: _Nodes, work: _Work, counts: Ints) -> None:
    """A line that is in no match of this level is in none of the next, so its label is wiped."""
    heads = work.heads
    for basket in range(len(baskets.ends) - 1):
        labels = baskets.labels[baskets.ends[basket] : baskets.ends[basket + 1]]
        times, items = baskets.times[baskets.ends[basket] :], 0
        for line in range(len(labels)):
            label = labels[line]
            if label:
                work.held[items] = label
                items += heads[u(label)] == 0
                work.chain[line], heads[u(label)] = heads[u(label)], line + 1
        for first in work.held[: items * (items > 1)]:
            _walk(first, items, times, nodes, work, counts)
        for line in range(len(labels)):
            labels[line] *= work.used[u(labels[line])]
        for label in work.held[:items]:
            heads[u(label)] = work.used[u(label)] = 0


@subroutine
def _walk(first: int, items: int, times: Ints, nodes: _Nodes, work: _Work, counts: Ints) -> None:
    """Visits the sequences that start with one label, as far as the basket holds them either way."""
    stack, top = work.stack, 1
    stack[0, 0] = first
    stack[0, 1], stack[0, 2] = _next_times(first, -_NEVER, _NEVER, times, work)
    while top:
        top -= 1
        node, reached, back = u(stack[top, 0]), stack[top, 1], stack[top, 2]
        start, end = nodes.starts[node], nodes.starts[node + u(1)]
        # A node with very many children is searched for the basket's few items.
        searching = end - start > 16 * items
        for step in range(items if searching else end - start):
            child = _child(nodes.labels, start, end, work.held[step]) if searching else start + step
            label = nodes.labels[u(child)]
            if not work.heads[u(label)]:
                continue
            later, earlier = _next_times(label, reached, back, times, work)
            if later == _NEVER and earlier == -_NEVER:
                continue
            if child < nodes.first_leaf:
                stack[top, 0], stack[top, 1], stack[top, 2] = child, later, earlier
                top += 1
                continue
            counts[u(child - nodes.first_leaf), 0] += later != _NEVER
            counts[u(child - nodes.first_leaf), 1] += earlier != -_NEVER
            while child >= 0:
                work.used[u(nodes.labels[u(child)])] = True
                child = nodes.parents[u(child)]


@subroutine
def _next_times(label: int, reached: int, back: int, times: Ints, work: _Work) -> tuple[int, int]:
    """A label's first time after `reached`, and its last before `back`."""
    later, earlier, line = _NEVER, -_NEVER, work.heads[u(label)]
    while line:
        time, line = times[u(line - 1)], work.chain[u(line - 1)]
        later = min(later, time if time > reached else _NEVER)
        earlier = max(earlier, time if time < back else -_NEVER)
    return later, earlier


@subroutine
def _child(labels: Ints, start: int, end: int, label: int) -> int:
    """The node in this range that has the label; or node 0, whose label no basket has."""
    while end - start > 1:
        middle = (start + end) >> 1
        start, end = (middle, end) if labels[u(middle)] <= label else (start, middle)
    return start if labels[u(start)] == label else 0
