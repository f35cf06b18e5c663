"""Which searches the kernel runs, for each kind of measure and threshold."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import pyarrow as pa

from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Table
from sqlminer.kernel.search import NEVER
from sqlminer.search import apriori
from sqlminer.search.budget import Budget
from sqlminer.search.kernel import Kernel
from sqlminer.search.space import Classes, Space

FPGROWTH, APRIORI = Topic("fpgrowth"), Topic("apriori")


def search(
    space: Space,
    classes: Classes,
    thresholds: Table,
    budget: Budget,
    raise_thresholds: Callable[[Call], Table] | None,
) -> list[Call]:
    db, shape, kernel, found = space.db, space.shape, Kernel(space, classes), []
    if shape.anchored:  # each pair is a class, with a limit of its own
        apriori.refuse_long_baskets(space, classes.ranked, "A search by lifespans or item weights")
        pairs = kernel.find(replace(budget, limit=NEVER // 8, max_size=2), 2)
        counts = db.table(FPGROWTH.pair_counts(shape, found=pairs, ranked=classes.ranked))
        level, reaching, classes = apriori.level_two(space, [counts], classes, thresholds, budget)
        found.append(APRIORI.found(shape, level=reaching))
    # Where thresholds rise with each level, the search is repeated a level deeper each time.
    for size in count(2 + len(found)):
        if raise_thresholds and found:
            limits = space.limits(classes.classes, raise_thresholds(found[-1]))
            classes = replace(classes, limits=limits)
        if size > (budget.max_size or size):
            break
        if shape.anchored:
            kernel.anchor(
                APRIORI.growing(shape, level=level, limits=classes.limits, anchoring=True)
            )
        elif found:
            kernel.limit(classes)
        spent, deepest = budget.spent, size if raise_thresholds else None
        found.append(kernel.find(budget, size, deepest))
        if raise_thresholds and budget.spent == spent and kernel.scale and size != budget.max_size:
            raise_thresholds(kernel.find(budget, size + 1))  # by value, a size can be skipped
        if not raise_thresholds or budget.spent == spent:
            break
    return found


def top(
    space: Space, thresholds: Table, budget: Budget, k: int, commonest: int
) -> tuple[list[Call], Table]:
    """By count or by value, the kernel raises the thresholds itself, as it goes."""
    kernel = Kernel(space, space.rank(thresholds))
    start = kernel.floors.copy()
    found = kernel.find(budget, 2, k=k, first=commonest)
    risen = kernel.floors > start
    floors = space.db.register(
        pa.table({"group_id": kernel.group_ids[risen], "floor": kernel.floors[risen]})
    )
    raised = FPGROWTH.raised(thresholds=thresholds, groups=space.baskets.groups, floors=floors)
    return [found], space.db.table(raised)


def condensed(space: Space, thresholds: Table, budget: Budget, keep: str) -> Call:
    return Kernel(space, space.rank(thresholds), keep).find(budget, 1)
