"""Which searches the kernel runs, for each kind of measure and threshold."""

from dataclasses import replace
from itertools import count

import pyarrow as pa

from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Table
from sqlminer.kernel.search import NEVER
from sqlminer.search import apriori
from sqlminer.search.budget import Budget
from sqlminer.search.in_kernel import Kernel
from sqlminer.search.space import Classes, Rise, Searcher, Space

FPGROWTH, APRIORI, PAIRS = Topic("fpgrowth"), Topic("apriori"), Topic("pairs")


def _kernel(space: Space, classes: Classes) -> Kernel:
    if not space.baskets.engine.on_cluster:
        return Kernel(space, classes)
    from sqlminer.search.on_cluster import ClusterKernel

    return ClusterKernel(space, classes)


def levels(space: Space, classes: Classes, budget: Budget, rise: Rise | None) -> list[Call]:
    if budget.max_size == 1:
        return []
    db, shape, kernel, found = space.db, space.shape, _kernel(space, classes), []
    if shape.anchored:  # each pair is a class, with a limit of its own
        apriori.refuse_long_baskets(space, classes.ranked, "A search by lifespans or item weights")
        met = kernel.find(replace(budget, limit=NEVER // 8, max_size=2), 2)
        counts = db.table(FPGROWTH.pair_counts(shape, found=met, ranked=classes.ranked))
        level, reaching, classes = apriori.level_two(space, [counts], classes, budget)
        found.append(APRIORI.found(shape, level=reaching))
    # Where thresholds rise with each level, the search is repeated a level deeper each time.
    for size in count(2 + len(found)):
        if rise and found:
            classes = space.limited(classes, rise(found[-1]))
        if size > (budget.max_size or size):
            break
        if shape.anchored:
            kernel.anchor(
                growing := db.table(PAIRS.growing(shape, level=level, limits=classes.limits))
            )
            if rise:
                level = db.table(FPGROWTH.still_growing(level=level, growing=growing))
        elif found:
            kernel.limit(classes)
        spent, deepest = budget.spent, size if rise else None
        found.append(kernel.find(budget, size, deepest))
        if rise and budget.spent == spent and kernel.scale and size != budget.max_size:
            rise(kernel.find(budget, size + 1))  # by value, a size can be skipped
        if not rise or budget.spent == spent:
            break
    return found


def top(
    space: Space, thresholds: Table, budget: Budget, k: int, commonest: int
) -> tuple[list[Call], Table] | None:
    """By count or by value, the kernel raises the thresholds itself, as it goes. It ranks all that
    it finds, so no constraint may filter that afterwards.
    """
    by_count = space.shape.plain and not (space.required and space.consequents)
    by_value = space.shape.by_value and space.occurrences.scale and not space.shape.constrained
    if not (by_count or by_value):
        return None
    kernel = _kernel(space, space.rank(thresholds))
    start = kernel.floors.copy()
    found = kernel.find(budget, 2, k=k, first=commonest)
    risen = kernel.floors > start
    floors = space.db.register(
        pa.table({"group_id": kernel.group_ids[risen], "floor": kernel.floors[risen]})
    )
    raised = FPGROWTH.raised(thresholds=thresholds, groups=space.baskets.groups, floors=floors)
    return [found], space.db.table(raised)


def condensed(space: Space, thresholds: Table, budget: Budget, keep: str) -> Call | None:
    """The kernel prunes as it goes, unless some supersets do not count."""
    if space.baskets.clashes or space.max_size:
        return None
    return Kernel(space, space.rank(thresholds), keep).find(budget, 1)


def names(space: Space) -> bool:
    """The kernel can name items that are whole numbers, if no step comes between it and the model."""
    direct = space.shape.plain and not space.shape.constrained
    return direct and space.db.columns(space.baskets.items)["item"] in ("INTEGER", "BIGINT")


SEARCHER = Searcher(levels=levels, top=top, condensed=condensed, names=names)
