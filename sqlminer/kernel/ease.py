"""Solves for partners' weights. See sql/model/partners.sql."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from sqlminer.kernel.compiled import Ints, compiled, subroutine, u
from sqlminer.kernel.resources import Resources

#: Up to this many items, the whole matrix is inverted.
MOST_INVERTED = 5000
_CELLS_AT_ONCE = 2**22
_BLOCK = 256


class Matrix(NamedTuple):
    """Row i has columns[starts[i]:starts[i + 1]], ascending."""

    starts: Ints
    columns: Ints
    values: Ints


def solve(
    upper: Matrix, counts: Ints, most: int, resources: Resources
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Items, partners and weights, with at least the `most` strongest of each item.

    `upper` is G from the diagonal on, and `counts` how many baskets each of its cells has.
    A pair that one basket alone has gets no weight, which would give that basket away.
    """
    diagonal = upper.starts[:-1]
    upper.values[diagonal] = 1.5 * upper.values[diagonal] + 10
    if len(diagonal) <= MOST_INVERTED:
        return _by_inverse(upper, counts, most)
    return _per_item(upper, counts, most, resources)


def _by_inverse(upper: Matrix, counts: Ints, most: int) -> Iterator[tuple[Ints, Ints, Ints]]:
    size = len(upper.starts) - 1
    matrix, rows = (
        np.zeros((size, size)),
        np.arange(size, dtype=np.int32).repeat(np.diff(upper.starts)),
    )
    matrix[rows, upper.columns] = matrix[upper.columns, rows] = upper.values
    weights = _invert(matrix)
    weights /= -weights.diagonal().copy()
    np.fill_diagonal(weights, 0)
    a, b = rows[counts == 1], upper.columns[counts == 1]
    weights[a, b] = weights[b, a] = 0
    for first in range(0, size, 500):
        strength = abs(weights[first : first + 500])
        least = np.partition(strength, -min(most, size), axis=1)[:, -min(most, size), None]
        items, partners = np.nonzero(strength >= np.maximum(least - 1e-12, 1e-12))
        yield items + first, partners, weights[items + first, partners]


def _invert(matrix: Ints) -> Ints:
    """Minus the inverse of a positive definite matrix, in its place: the sweep operator, by blocks
    of the lower triangle. NumPy's own inverse takes four times the memory.
    """
    blocks = [slice(first, first + _BLOCK) for first in range(0, len(matrix), _BLOCK)]
    for pivot in blocks:
        column = np.concatenate([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
        inverse = np.linalg.inv(column[pivot])
        swept = column @ inverse
        for rows in blocks:
            matrix[rows, : rows.stop] -= swept[rows] @ column[: rows.stop].T
        swept[pivot] = -inverse
        matrix[pivot, : pivot.start] = swept[: pivot.start].T
        matrix[pivot.start :, pivot] = swept[pivot.start :]
    for rows in blocks:
        matrix[: rows.start, rows] = matrix[rows, : rows.start].T
    return matrix


def _per_item(
    upper: Matrix, counts: Ints, most: int, resources: Resources
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Each item is regressed on its nearest neighbours. What that leaves unexplained is its variance."""
    size, variances = len(upper.starts) - 1, upper.values[upper.starts[:-1]]
    neighbours, nearness = np.full((size, most), size, np.int32), np.zeros((size, most))
    _nearest(upper, counts, np.sqrt(variances), neighbours, nearness, np.zeros(size, np.int64))
    neighbours.sort()
    used = (neighbours < size).sum(axis=1)

    def regress(items: Ints) -> tuple[Ints, Ints, Ints]:
        near = np.ascontiguousarray(neighbours[items, : used[items].max()])
        among, beside = np.zeros((*near.shape, near.shape[1])), np.zeros(near.shape)
        _cut_out(upper, items, near, among, beside)
        slopes = np.linalg.solve(among, beside[..., None])[..., 0]
        variances[items] -= (slopes * beside).sum(axis=1)
        rows, places = np.nonzero(near < size)
        return items[rows], near[rows, places], slopes[rows, places]

    # Items with as many neighbours go together, so that few systems are padded.
    order, step = np.argsort(used)[(used == 0).sum() :], max(1, _CELLS_AT_ONCE // most**2)
    with threadpool_limits(1):  # the shares already take every core
        shares = (order[at : at + step] for at in range(0, len(order), step))
        found = list(resources.map(regress, shares))
    return (
        (items, partners, slopes * variances[partners] / variances[items])
        for items, partners, slopes in found
    )


@compiled
def _nearest(
    upper: Matrix, counts: Ints, roots: Ints, neighbours: Ints, nearness: Ints, farthest: Ints
) -> None:
    for a in range(len(roots)):
        for at in range(upper.starts[a] + 1, upper.starts[a + 1]):
            b = np.int64(upper.columns[at])
            for item, other in ((a, b), (b, a)):
                near = upper.values[at] / roots[other]
                if counts[at] > 1 and near > nearness[item, farthest[item]]:
                    neighbours[item, farthest[item]], nearness[item, farthest[item]] = other, near
                    for place in range(neighbours.shape[1]):
                        gap = nearness[item, place] - nearness[item, farthest[item]]
                        if gap < 0 or (
                            gap == 0 and neighbours[item, place] > neighbours[item, farthest[item]]
                        ):
                            farthest[item] = place


@subroutine
def _cell(upper: Matrix, a: int, b: int) -> float:
    low, high = upper.starts[u(min(a, b))], upper.starts[u(min(a, b) + 1)]
    length = high - low
    while length > 1:
        low += (length >> 1) * (upper.columns[u(low + (length >> 1))] <= max(a, b))
        length -= length >> 1
    return upper.values[u(low)] if upper.columns[u(low)] == max(a, b) else 0.0


@compiled
def _cut_out(upper: Matrix, items: Ints, near: Ints, among: Ints, beside: Ints) -> None:
    size = len(upper.starts) - 1
    for at in range(len(items)):
        for i in range(near.shape[1]):
            among[at, i, i] = 1
            if near[at, i] < size:
                beside[at, i] = _cell(upper, items[at], near[at, i])
            for j in range(i, near.shape[1]):
                if near[at, j] < size:
                    among[at, i, j] = among[at, j, i] = _cell(upper, near[at, i], near[at, j])
