"""Deals the kernel's leaders to tasks on a cluster, each with its part of the baskets."""

from collections.abc import Callable, Iterator, Mapping
from math import ceil
from typing import Any, TypeVar, cast

import numpy as np
import pyarrow as pa

from sqlminer.db import executors
from sqlminer.db.base import Database
from sqlminer.db.spark import Spark
from sqlminer.db.steps import Topic
from sqlminer.db.values import Table
from sqlminer.kernel import flat
from sqlminer.kernel.compiled import Ints
from sqlminer.kernel.resources import Resources
from sqlminer.records import Shape

SHARDS = Topic("shards")
T = TypeVar("T")
#: What a task has. Its baskets spill to disk beyond a quarter of this.
TASK = Resources(memory=2**30, threads=1)
# In items that leaders read. Less is not worth a task, and more would make one slow to retry.
_LEAST_WORK, _MOST_WORK = 500_000, 200_000_000


def run(
    db: Database,
    occurrences: Table,
    shape: Shape,
    about: Mapping[str, Ints],
    leaders: Ints,
    task: Callable[[flat.Flat[flat.Slice], Ints, int], T],
) -> list[T]:
    """Calls task(baskets, its leaders, the number of shards) on the executors.

    By label, `about` has each item's group_id, item_id and count, and its group's baskets.
    """
    if not len(leaders):
        return []
    spark, resources = cast(Spark, db), TASK
    dealt = _deal(leaders, _work(about)[leaders], executors.parallelism(spark))
    labels, lasts = np.arange(1, leaders[-1] + 1), np.array([own[-1] for own in dealt])
    shard_of = np.searchsorted(lasts, labels)
    numbers = {
        "group_id": about["group_id"][labels],
        "item_id": about["item_id"][labels],
        "label": labels,
        "shard": shard_of,
        "last_leader": lasts[shard_of],
    }
    columns = {name: column.astype("i4") for name, column in numbers.items()}
    items = db.register(pa.table(columns | {"leads": np.isin(labels, leaders)}))

    def on_executor(shard: int, batches: Iterator[Any]) -> T:
        baskets = flat.of_lists((batch["labels"] for batch in batches), resources)
        return task(baskets, dealt[shard], len(dealt))

    parts = SHARDS.parts(shape, occurrences=occurrences, dealt=items)
    return executors.by_shard(spark, parts, len(dealt), on_executor)


def _work(about: Mapping[str, Ints]) -> Ints:
    """A leader reads its baskets, each with about the usual number of earlier items of its group."""
    counts, groups = about["count"], about["group_id"]
    before = counts.cumsum() - counts
    earlier = before - before[np.searchsorted(groups, groups)]
    return counts * (1 + earlier / about["baskets"].clip(1))  # type: ignore[no-any-return]


def _deal(leaders: Ints, work: Ints, parallelism: int) -> list[Ints]:
    """Ranges of about equal work. In ranges, the first shards get only the baskets' starts."""
    total = work.sum()
    shards = max(min(parallelism, ceil(total / _LEAST_WORK)), ceil(total / _MOST_WORK))
    shard_of = (work.cumsum() - work / 2) * shards // total
    return np.split(leaders, np.flatnonzero(np.diff(shard_of)) + 1)
