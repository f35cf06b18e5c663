"""Python on Spark's executors."""

import pickle
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, TypeVar

from sqlminer import __version__
from sqlminer.db.spark import Spark, translated
from sqlminer.db.steps import Call
from sqlminer.errors import QueryError

T = TypeVar("T")
#: Enough executors are asked that one without the package is unlikely to be missed.
_MOST_ASKED = 64


def parallelism(db: Spark) -> int:
    """Into how many parts the session cuts its work. Some platforms say `auto`."""
    setting = str(db.session.conf.get("spark.sql.shuffle.partitions"))
    return int(setting) if setting.isdigit() else 200


def lack(db: Spark, module: str) -> str | None:
    """Why the executors cannot run one of this package's modules, if they cannot."""

    # Nested, so that it is sent whole and needs no sqlminer to arrive.
    def version(_: object) -> Iterator[Any]:
        from importlib import import_module

        import pyarrow

        try:
            import_module(module)
            answer = import_module("sqlminer").__version__
        except Exception as error:
            answer = f"! {error}"
        yield pyarrow.record_batch({"answer": [answer]})

    tasks = min(parallelism(db), _MOST_ASKED)
    try:
        with translated("executors"):
            asked = db.session.range(0, tasks, 1, tasks).mapInArrow(version, "answer string")
            answers = {row.answer for row in asked.collect()} - {__version__}
    except (QueryError, ImportError) as error:
        reason = error.reason if isinstance(error, QueryError) else str(error)
        return f"the executors cannot run Python with PyArrow ({reason.strip().splitlines()[-1][:200]})"
    if not answers:
        return None
    if (answer := min(answers)).startswith("!"):
        return f"the executors cannot import sqlminer ({answer[2:]})"
    return f"the executors have sqlminer {answer}, not {__version__}"


def by_shard(
    db: Spark, rows: Call, shards: int, function: Callable[[int, Iterator[Any]], T]
) -> list[T]:
    """Calls function(shard, Arrow batches) in a task for each `shard`, from 0, that has rows.

    Spark's own way to do this, applyInArrow, would load all of a shard's rows at once.
    """
    import pyarrow as pa
    from pyspark.sql import functions as f

    def task(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        filled = (batch for batch in batches if len(batch))
        if (first := next(filled, None)) is not None:
            shard = first["shard"][0].as_py()
            result = function(shard, _only_of(shard, chain([first], filled)))
            yield pa.record_batch({"result": [pickle.dumps(result)]})

    with translated(str(rows.step)):
        # A row's partition is its key's hash, modulo their number. So each shard takes a key of its own.
        tried = db.session.range(0, 40 * shards, 1, 1).select(
            f.pmod(f.hash("id"), f.lit(shards)), "id"
        )
        keys = dict(map(tuple, tried.collect()))
        key = f.get(f.lit([keys[shard] for shard in range(shards)]), f.col("shard")).cast("long")
        results = db.relation(rows).repartition(shards, key).mapInArrow(task, "result binary")
        return [pickle.loads(row.result) for row in results.collect()]


def _only_of(shard: int, batches: Iterator[Any]) -> Iterator[Any]:
    for batch in batches:
        if batch["shard"].unique().to_pylist() != [shard]:
            raise RuntimeError("Spark has put two of sqlminer's shards into one partition.")
        yield batch
