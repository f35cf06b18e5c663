"""The other searches, findings, partners, customers, PostgreSQL and the report."""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter
from unittest import mock

import duckdb

import sqlminer
from benchmarks import contestants, data
from benchmarks.timing import command, medians, table
from sqlminer.records import Shape

KEYS = {"basket": "basket", "item": "item"}


def keep(repeats):
    row = table("Data", "Count", "Kept", "Itemsets", "PyFIM", "sqlminer", "Ratio")
    for name, count in (("chess", 960), ("mushroom", 20), ("connect", 27_023)):
        with duckdb.connect(config={"memory_limit": "10GB"}) as con:
            data.load(con, name)
            for kept in ("closed", "maximal"):
                row(name, count, kept, *_beside_pyfim(con, count, kept, repeats))


def _beside_pyfim(con, count, kept, repeats):
    runs = {
        "pyfim": partial(contestants.pyfim, con, count, "fpgrowth", kept[0]),
        "ours": partial(contestants.ours, con, min_count=count, keep=kept, max_consequent=0),
    }
    sizes = []
    theirs, ours = medians(
        runs,
        repeats,
        lambda _, found: sizes.append(len(con.table(found))),
        partial(contestants.clear, con),
    ).values()
    if abs(sizes[0] - sizes[1]) > 1:  # it leaves out an item of every basket
        raise SystemExit(f"The answers differ: {sizes}")
    return sizes[1], theirs, ours, ours / theirs


def features(repeats):
    row = table("Work", "Seconds", "Beside", "Seconds")

    def time(name, run, other="", beside=None):
        seconds = medians({"it": run} | ({"beside": beside} if beside else {}), repeats)
        row(name, seconds["it"], other, seconds.get("beside", ""))

    def without_findings(run):
        shape_of = Shape.of
        with mock.patch.object(
            Shape, "of", lambda *given: replace(shape_of(*given), has_findings=False)
        ):
            run()

    with duckdb.connect(config={"memory_limit": "10GB"}) as con:
        mine = partial(sqlminer.mine, "lines", con=con, **KEYS)
        for name, title, support in (
            ("quest", "Quest", 0.001),
            ("online_retail", "Online Retail", 0.005),
        ):
            data.load(con, name)
            run = partial(mine, min_support=support)
            time(f"{title}, {support:.1%}", run, "without findings", partial(without_findings, run))
        model = mine(min_count=45, max_size=2, min_confidence=0)
        pairs = len(model.itemsets.filter("size = 2"))
        time(
            f"the view `findings` of {pairs:,} pairs",
            lambda: con.sql("FROM mining.findings").to_arrow_table(),
        )
        model = mine(min_count=125)
        time(
            f"check {len(model.rules):,} rules",
            partial(sqlminer.check, "lines", rules=model, con=con),
            "mine them",
            partial(mine, min_count=125, into="other"),
        )
        by_value = partial(
            mine, value="quantity * price", min_value=20_000, min_count=50, max_size=3
        )
        time(
            "value 20,000, count 50, 3 items",
            by_value,
            "plain, count 95",
            partial(mine, min_count=95),
        )
        time("`--partners 100`", partial(mine, partners=100))
        time("recommend for one basket", partial(model.recommend, ["85123A", "22423", "22697"]))
        con.execute(
            "CREATE TABLE carts AS SELECT basket || '-' || range AS basket, item FROM lines, range(5)"
        )
        time("recommend for 99,800 baskets", partial(model.recommend, "carts", **KEYS))
        with tempfile.TemporaryDirectory() as folder:
            con.execute(f"""COPY (SELECT basket || '-' || range AS basket, item, time, customer || '-' || range AS customer
                FROM lines, range(2)) TO '{folder}/lines.parquet'""")
            options = (
                "--customer",
                "customer",
                "--time",
                "time",
                "--within",
                30,
                "--min-count",
                100,
                "--max-size",
                2,
                "--limit",
                1,
            )
            seconds, peak = command(
                "mine", f"{folder}/lines.parquet", "--basket", "basket", "--item", "item", *options
            )
            row(
                f"next purchases of a million lines, by the command line, in {peak:.1f} GB",
                seconds,
                "",
                "",
            )
            con.execute(f"""COPY (SELECT range // 10 AS basket, floor(70000 ^ ((hash(range) % 1000003) / 1000003))::INT AS item
                FROM range(3000000) UNION ALL SELECT range, range::INT FROM range(70000)) TO '{folder}/wide.parquet'""")
            seconds, peak = command(
                "mine",
                f"{folder}/wide.parquet",
                "--basket",
                "basket",
                "--item",
                "item",
                "--partners",
                100,
                "--limit",
                1,
            )
            row(
                f"partners of 70,000 items, 3 million lines, by the command line, in {peak:.1f} GB",
                seconds,
                "",
                "",
            )


def postgresql(repeats):
    from adbc_driver_postgresql import dbapi

    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    import postgres

    row = table("PostgreSQL on the same machine", "Seconds")
    with (
        postgres.server() as host,
        tempfile.TemporaryDirectory() as folder,
        duckdb.connect() as con,
    ):
        url = f"postgresql://owner:{postgres.PASSWORD}@{host}/postgres"
        data.load(con, "quest")
        con.table("lines").write_parquet(file := f"{folder}/lines.parquet")
        with dbapi.connect(url, autocommit=True) as server, server.cursor() as cursor:
            cursor.adbc_ingest("lines", con.table("lines").arrow())
            mine = partial(sqlminer.mine, min_support=0.001, **KEYS)
            runs = {
                "fetch Quest's 10 million rows with ADBC": lambda: cursor.execute(
                    "SELECT * FROM lines"
                ).fetch_arrow_table(),
                "mine them from Parquet": partial(mine, file),
                "mine them from PostgreSQL": partial(mine, "lines", source_db=url),
            }
            for name, seconds in medians(runs, repeats).items():
                row(name, seconds)
        data.load(con, "retail")
        model = sqlminer.mine("lines", con=con, min_count=6, max_size=5, **KEYS)
        for when in ("export", "export again"):
            started = perf_counter()
            model.export(url)
            row(
                f"{when} {len(model.rules):,} rules, with all the default tables",
                perf_counter() - started,
            )
