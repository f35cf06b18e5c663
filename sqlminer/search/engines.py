"""The two engines behind one call. The kernel's libraries are imported only when it runs."""

from collections.abc import Callable

from sqlminer.db.steps import Call
from sqlminer.db.values import Table
from sqlminer.search import apriori
from sqlminer.search.budget import Budget
from sqlminer.search.space import Classes, Space


def search(
    space: Space,
    classes: Classes,
    thresholds: Table,
    budget: Budget,
    raise_thresholds: Callable[[Call], Table] | None = None,
) -> list[Call]:
    """The itemsets of 2, 3, ... ranked items. `raise_thresholds` is shown each level in turn."""
    if budget.max_size == 1:
        return []
    if not space.occurrences.flat:
        return apriori.search(space, classes, thresholds, budget, raise_thresholds)
    from sqlminer.search import fpgrowth

    return fpgrowth.search(space, classes, thresholds, budget, raise_thresholds)
