"""python -m benchmarks.spark: sqlminer beside MLlib's FPGrowth in one SparkSession."""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from urllib.request import urlopen

import duckdb
import pyspark
from pyspark.sql import SparkSession

import sqlminer
from benchmarks import data
from benchmarks.timing import table
from sqlminer.db.spark import Spark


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


def load(spark, folder, name, rows=None):
    with duckdb.connect() as con:
        if rows:
            con.from_arrow(data.quest(rows)).create("lines")
        else:
            data.load(con, name)
        con.table("lines").to_parquet(path := str(Path(folder, f"{name}.parquet")))
    spark.read.parquet(path).repartition(2).write.mode("overwrite").saveAsTable("lines")


def ours(spark, support):
    model = sqlminer.mine("lines", con=spark, basket="basket", item="item", min_support=support)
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


def shuffled(spark, support):
    """Megabytes of shuffle written, by level, from Spark's own status pages."""
    context, run, level = spark.sparkContext, Spark._run, Counter()

    def labelled(self, step, sql):
        level["at"] += step in ("pairs.held", "pairs.growing", "apriori.growing") and not (
            step == "pairs.held" and level["at"]
        )
        context.setJobDescription(f"{label}:{level['at']}")
        return run(self, step, sql)

    label, Spark._run = time.time_ns(), labelled
    ours(spark, support)
    Spark._run = run
    context.setJobDescription(None)
    written = Counter()
    with urlopen(f"{context.uiWebUrl}/api/v1/applications/{context.applicationId}/stages") as page:
        for stage in json.load(page):
            if stage.get("description", "").startswith(f"{label}:"):
                written[min(int(stage["description"].split(":")[1]), 4)] += (
                    stage["shuffleWriteBytes"] / 1e6
                )
    return [float(written[at]) for at in range(5)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        spark = local_cluster(folder, {"spark.ui.enabled": "true", "spark.ui.retainedStages": 9999})
        row = table(
            "Quest-style at 0.1%, MB shuffled",
            "Preparing",
            "Level 2",
            "Level 3",
            "Level 4",
            "Later",
        )
        for rows in (1_000_000, 3_000_000):  # these also warm the session up
            load(spark, folder, "quest", rows)
            row(f"{rows:,} rows", *shuffled(spark, 0.001))
        mllib(spark, 0.02)

        row = table("Data", "Itemsets", "sqlminer", "MLlib", "Ratio")
        for name, support in (("T10I4D100K", 0.001), ("retail", 0.0002)):
            load(spark, folder, name)
            answers, seconds = set(), []
            for contestant in (ours, mllib):
                started = time.perf_counter()
                answers.add(contestant(spark, support))
                seconds.append(time.perf_counter() - started)
            if len(answers) > 1:
                raise SystemExit(f"The answers for {name} differ: {answers}")
            row(f"{name}, {support:.2%}", answers.pop()[0], *seconds, seconds[0] / seconds[1])
        spark.stop()


if __name__ == "__main__":
    main()
