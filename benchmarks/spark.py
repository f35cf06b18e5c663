"""python -m benchmarks.spark: sqlminer beside MLlib's FPGrowth in one SparkSession."""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch
from urllib.request import urlopen

import duckdb
import pyspark
from pyspark.sql import SparkSession

import sqlminer
from benchmarks import data
from benchmarks.timing import table
from sqlminer.db import executors


def local_cluster(folder, settings):
    """Two executor processes of one core each, on loopback."""
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    os.environ |= {"SPARK_HOME": pyspark.__path__[0], "SPARK_SCALA_VERSION": "2.13"}
    defaults = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.executor.memory": "4g",
        "spark.sql.warehouse.dir": Path(folder, "warehouse"),
        "spark.sql.shuffle.partitions": 2,
        "spark.locality.wait": 0,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    builder = SparkSession.builder.master("local-cluster[2,1,4096]")
    session = builder.config(
        map={k: str(v) for k, v in (defaults | settings).items()}
    ).getOrCreate()
    session.sparkContext.setLogLevel("ERROR")
    return session


def load(spark, folder, rows):
    duckdb.from_arrow(data.quest(rows)).to_parquet(path := str(Path(folder, "lines.parquet")))
    spark.read.parquet(path).repartition(2).write.mode("overwrite").saveAsTable("lines")


def ours(spark, support, engine="auto"):
    keys = {"basket": "basket", "item": "item"}
    model = sqlminer.mine("lines", con=spark, **keys, min_support=support, engine=engine)
    return tuple(model.itemsets.selectExpr("count(*)", "sum(count)", "sum(size(items))").first())


def mllib(spark, support):
    from pyspark.ml.fpm import FPGrowth

    baskets = (
        spark.sql("SELECT collect_set(item) AS items FROM lines GROUP BY basket")
        .repartition(2)
        .cache()
    )
    found = FPGrowth(minSupport=support, numPartitions=16).fit(baskets).freqItemsets
    found.write.mode("overwrite").saveAsTable("peer")
    baskets.unpersist()
    return tuple(
        spark.table("peer").selectExpr("count(*)", "sum(freq)", "sum(size(items))").first()
    )


def shuffled(spark, support, shards):
    """Megabytes of shuffle written by the search, and by all else, from Spark's own status pages."""
    context, label, by_shard = spark.sparkContext, time.time_ns(), executors.by_shard

    def labelled(db, rows, count, function):
        assert count == shards
        context.setJobDescription(f"{label}:search")
        results = by_shard(db, rows, count, function)
        context.setJobDescription(f"{label}:else")
        return results

    context.setJobDescription(f"{label}:else")
    with (
        patch.object(executors, "by_shard", labelled),
        patch.object(executors, "parallelism", lambda db: shards),
    ):
        ours(spark, support)
    context.setJobDescription(None)
    written = Counter()
    with urlopen(f"{context.uiWebUrl}/api/v1/applications/{context.applicationId}/stages") as page:
        for stage in json.load(page):
            written[stage.get("description")] += stage["shuffleWriteBytes"] / 1e6
    return written[f"{label}:search"], written[f"{label}:else"]


def timed(contestant, *arguments):
    started = time.perf_counter()
    return contestant(*arguments), time.perf_counter() - started


def main():
    with tempfile.TemporaryDirectory() as folder:
        spark = local_cluster(folder, {"spark.ui.enabled": "true", "spark.ui.retainedStages": 9999})
        row = table("Quest at 0.1%", "Shards", "MB shuffled by the search", "By all else")
        for rows in (1_000_000, 3_000_000):  # these also warm the session up
            load(spark, folder, rows)
            for shards in (2, 4):
                row(f"{rows:,} rows", shards, *shuffled(spark, 0.001, shards))

        load(spark, folder, 1_000_000)
        mllib(spark, 0.02)
        row = table("Quest at 0.1%", "Itemsets", "sqlminer", "MLlib", "Ratio")
        answer, seconds = timed(ours, spark, 0.001)
        theirs, peer = timed(mllib, spark, 0.001)
        if answer != theirs:
            raise SystemExit(f"The answers differ: {answer} and {theirs}")
        row("1,000,000 rows", answer[0], seconds, peer, seconds / peer)
        row(
            "the same, `--engine sql`",
            answer[0],
            sql := timed(ours, spark, 0.001, "sql")[1],
            peer,
            sql / peer,
        )
        load(spark, folder, 10_000_000)
        answer, seconds = timed(ours, spark, 0.001)
        row("10,000,000 rows", answer[0], seconds, "", "")
        spark.stop()


if __name__ == "__main__":
    main()
