"""Which engine starts: SQL, unless the data is large or dense, or its baskets hold many pairs."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, cast

from sqlminer.db.base import Database
from sqlminer.db.steps import Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError, log
from sqlminer.records import Engine, Lines, Shape

if TYPE_CHECKING:
    from sqlminer.db.spark import Spark

FPGROWTH = Topic("fpgrowth")
# Below this many rows, SQL is done before Numba has been imported, unless a level proves large.
_FEW_ROWS = 50_000
_MANY_ROWS = 3_000_000
#: With more pairs in the baskets than this, SQL takes longer than it does to load the kernel.
HEAVY_PAIRS = 4_000_000
# A file of this size has, as a rule, so many pairs.
_LARGE_FILE = 2**24
# Data is dense if an average row's item is in this share of the baskets.
_DENSE = 0.2


@contextmanager
def expecting(engine: str, file_bytes: int) -> Iterator[None]:
    """While a large file is read, the kernel is imported. If that fails, it will again when needed."""
    with ThreadPoolExecutor(1) as pool:
        if engine != "sql" and file_bytes > _LARGE_FILE:
            pool.submit(import_module, "sqlminer.encode.flat")
        yield


def choose(db: Database, lines: Table, items: Table, shape: Shape) -> Engine:
    if shape.condensed or shape.by_value:
        return Engine("fpgrowth", "it prunes this search as it goes")
    if lines.rows < _FEW_ROWS or not items.rows:
        return Engine("sql", "the data is small", on_trial=True)
    if lines.rows > _MANY_ROWS:
        return Engine("fpgrowth", "the data is large")
    work = db.row(FPGROWTH.workload(lines=lines, items=items))
    share = f"a typical row's item is in about {min(work.density, 1):.0%} of the baskets"
    if work.density >= _DENSE:
        return Engine("fpgrowth", f"the data is dense ({share})")
    if work.pairs > HEAVY_PAIRS:
        return Engine("fpgrowth", "the baskets hold many pairs")
    return Engine("sql", f"the data is sparse ({share})", on_trial=True)


def on_cluster(db: Database, asked: Engine, lines: Lines, shape: Shape) -> Engine:
    """The kernel, wherever it can run."""
    from sqlminer.db import executors

    if asked.name == "sql":
        return asked
    if not shape.plain or shape.condensed or lines.facts.hierarchy:
        reason = "on Spark, the kernel has only plain support, without --keep or --hierarchy"
        if asked.name != "auto":
            log.warning(f"This run is in SQL: {reason}.")
        return Engine("sql", reason)
    if lack := executors.lack(cast("Spark", db), "sqlminer.encode.shards"):
        if asked.name != "auto":
            raise SqlminerError(f"--engine fpgrowth cannot run here: {lack}. See docs/spark.md.")
        return Engine("sql", lack)
    reason = "the executors have sqlminer" if asked.name == "auto" else asked.reason
    return Engine("fpgrowth", reason, on_cluster=True)
