"""Each basket's best items. As a join, this would group a thousand rows for every basket."""

from typing import NamedTuple

import numpy as np

from sqlminer.kernel.compiled import Ints, compiled, subroutine, u
from sqlminer.kernel.resources import Resources

_ROWS_AT_ONCE = 2**22
# Columns of marks, by item: the basket that holds it, the one that it has a score for, and its
# strongest row there. The last lists the items that have a score.
_HELD, _SCORED, _STRONGEST, _LISTED = range(4)


class Lists(NamedTuple):
    """List i is items[starts[i]:starts[i + 1]]."""

    starts: Ints
    items: Ints


class Evidence(NamedTuple):
    """Reasons to suggest a partner. Those that start from an item are at starts[item:item + 2]."""

    starts: Ints
    partners: Ints
    scores: Ints
    #: Of part 0 all scores add up; of parts 1 and 2, only the best of each.
    parts: Ints
    #: The greatest among a partner's gives the reason.
    strengths: Ints
    #: What a basket must hold.
    needs: Lists


def best(
    baskets: Lists, evidence: Evidence, popular: Ints, k: int, resources: Resources
) -> tuple[Ints, Ints]:
    """Rows of basket, rank, item and its row of evidence (-1 if it is only `popular`); and scores."""
    items, size = len(evidence.starts) - 1, len(baskets.starts) - 1
    k = min(k, items)

    def score(first: int) -> tuple[Ints, Ints]:
        last = min(size, first + step)
        rows, scores = np.empty(((last - first) * k, 4), np.int64), np.empty((last - first) * k)
        sums, marks = np.zeros((items, 3)), np.full((items + 1, 4), -1, np.int64)
        used = _rank(baskets, first, last, evidence, popular, k, sums, marks, rows, scores)
        return rows[:used].copy(), scores[:used].copy()

    step = max(1, min(2000, _ROWS_AT_ONCE // max(k, 1)))
    rows, scores = zip(*resources.map(score, range(0, size or 1, step)), strict=True)
    return np.concatenate(rows), np.concatenate(scores)


@subroutine
def _add_up(held: Ints, basket: int, evidence: Evidence, sums: Ints, marks: Ints) -> int:
    """The parts of each partner's score. Returns how many partners have one."""
    needs, listed, before = evidence.needs, 0, -1
    for item in held:
        marks[item, _HELD] = basket
    for item in held:
        for row in range(evidence.starts[item], evidence.starts[item + 1] * (item != before)):
            at, end = needs.starts[u(row)], needs.starts[u(row + 1)]
            while at < end and marks[u(needs.items[u(at)]), _HELD] == basket:
                at += 1
            partner, part = u(evidence.partners[u(row)]), u(evidence.parts[u(row)])
            if at < end or marks[partner, _HELD] == basket:
                continue
            if marks[partner, _SCORED] != basket:
                marks[partner, _SCORED], marks[partner, _STRONGEST] = basket, row
                marks[listed, _LISTED], listed = partner, listed + 1
                sums[partner, 0] = sums[partner, 1] = sums[partner, 2] = 0
            so_far, score = sums[partner, part], evidence.scores[u(row)]
            sums[partner, part] = max(so_far, score) if part else so_far + score
            if evidence.strengths[u(row)] > evidence.strengths[u(marks[partner, _STRONGEST])]:
                marks[partner, _STRONGEST] = row
        before = item
    return listed


@subroutine
def _rounded(score: float) -> float:
    """So that floating point decides no tie."""
    return np.rint(score * 1e12)  # type: ignore[no-any-return]


@compiled
def _rank(
    baskets: Lists, first: int, last: int, evidence: Evidence, popular: Ints, k: int,
    sums: Ints, marks: Ints, rows: Ints, scores: Ints,
) -> int:  # fmt: skip
    top = end = 0
    for basket in range(first, last):
        held = baskets.items[baskets.starts[basket] : baskets.starts[basket + 1]]
        for partner in marks[: _add_up(held, basket, evidence, sums, marks), _LISTED]:
            score, at = sums[partner, 0] + sums[partner, 1] + sums[partner, 2], end
            if _rounded(score) <= 0:
                continue
            while at > top and (_rounded(scores[at - 1]), partner) < (
                _rounded(score),
                rows[at - 1, 2],
            ):
                if at < top + k:
                    scores[at], rows[at, 2] = scores[at - 1], rows[at - 1, 2]
                at -= 1
            if at < top + k:
                scores[at], rows[at, 2], end = score, partner, min(end + 1, top + k)
        for at in range(top, end):
            rows[at, 3], marks[rows[at, 2], _HELD] = marks[rows[at, 2], _STRONGEST], basket
        for item in popular:
            if end == top + k:
                break
            if marks[item, _HELD] != basket:
                scores[end], rows[end, 2], rows[end, 3] = 0, item, -1
                end += 1
        for at in range(top, end):
            rows[at, 0], rows[at, 1] = basket, at - top + 1
        top = end
    return end
