"""Tables larger than memory, large catalogues, and questions of a large model."""

import os
import tempfile
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

import sqlminer
from benchmarks import data
from benchmarks.timing import command, medians, table

COLUMNS = ("--basket", "basket", "--item", "item", "--limit", 1)


def _write_parts(folder, parts):
    """Of 10 million rows each. Past the tenth, they repeat those with other keys."""
    for part in range(parts):
        file = Path(folder, f"part{part}.parquet")
        if part < 10:
            pq.write_table(
                data.quest(10_000_000, first_basket=part * 2_000_000), file, row_group_size=120_000
            )
        else:
            rows = duckdb.read_parquet(str(Path(folder, f"part{part % 10}.parquet")))
            rows.project(f"basket + {part // 10 * 20_000_000} AS basket, item").write_parquet(
                str(file)
            )


def billion(repeats):
    row = table("Parquet file, --memory-limit 3GB", "Seconds", "Peak memory (GB)")
    with tempfile.TemporaryDirectory() as folder:
        _write_parts(folder, 100)
        options = (*COLUMNS, "--memory-limit", "3GB", "--min-support", 0.001)
        row("a billion rows, 0.1%", *command("mine", Path(folder, "part*.parquet"), *options))


def memory(repeats):
    row = table("Parquet file, --memory-limit 2GB", "Seconds", "Peak memory (GB)")
    limit = (*COLUMNS, "--memory-limit", "2GB")
    with tempfile.TemporaryDirectory() as folder:
        _write_parts(folder, 10)
        for name, pattern in (("10 million rows", "part0"), ("100 million rows", "part*")):
            source = Path(folder, pattern + ".parquet")
            row(f"{name}, 0.1%", *command("mine", source, *limit, "--min-support", 0.001))

        catalogue = Path(folder, "catalogue.parquet")
        duckdb.execute(f"""COPY (
            SELECT range // 10 AS basket, floor(350000 ^ ((hash(range) % 1000003) / 1000003))::INT AS item
            FROM range(5000000)
            UNION ALL SELECT -1 - range // 5000, (hash(-range) % 350000)::INT FROM range(25000)
            UNION ALL SELECT range, range::INT FROM range(350000)
        ) TO '{catalogue}'""")
        name = "350,000 items, 5 million rows, five baskets of 5,000"
        row(f"{name}, no threshold", *command("mine", catalogue, *limit))
        for engine in ("sql", "fpgrowth"):
            options = ("--min-count", 10, "--engine", engine)
            row(f"{name}, count 10, {engine}", *command("mine", catalogue, *limit, *options))


def questions(repeats):
    row = table("Model", "Itemsets", "Rules", "Top 100 by lift", "Rules for one item")
    for name, count, item in (("chess", 1630, 5), ("retail", 5, 39)):
        for materialize in (False, True):
            with duckdb.connect() as con:
                data.load(con, name)
                options = {"min_count": count, "materialize": materialize}
                model = sqlminer.mine("lines", con=con, basket="basket", item="item", **options)
                best = "SELECT * FROM mining.rules ORDER BY lift DESC LIMIT 100"
                one = f"SELECT * FROM mining.rules WHERE consequent = '{item}'"
                queries = {q: lambda q=q: con.sql(q).to_arrow_table() for q in (best, one)}
                sizes = len(model.itemsets), len(model.rules)
                stored = ", materialized" if materialize else ""
                row(f"{name}, count {count}{stored}", *sizes, *medians(queries, repeats).values())


def cold(repeats):
    row = table("New process", "Seconds")
    shop = (
        "mine",
        "fixtures/orders.csv",
        "--basket",
        "order_id",
        "--item",
        "sku",
        "--min-count",
        5,
    )
    row("--help", command("--help")[0])
    row("the demo shop, sql", command(*shop, "--engine", "sql")[0])
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        for when in ("compiling the kernel", "after that"):
            row(
                f"the demo shop, fpgrowth, {when}",
                command(*shop, "--engine", "fpgrowth", env=env)[0],
            )
