"""Both engines on a real Spark with two executor processes. Run by `make test-spark`."""

import os
import random
import signal
import socket
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import duckdb
import oracle
import pyarrow as pa
import pytest
from helpers import ORDERS, every_row, public, totals

import sqlminer
from benchmarks.spark import local_cluster
from sqlminer import SqlminerError
from sqlminer.db import executors
from sqlminer.db.cluster import Cluster
from sqlminer.db.spark import Spark
from sqlminer.encode import shards
from sqlminer.kernel.resources import Resources

rng = random.Random(9)
START = datetime(2024, 3, 25, 12, tzinfo=UTC)
BASKETS = [
    (day := rng.randrange(20), rng.choice(["x", "y", None]), rng.choice([0.5, 1, 3]),
     rng.choices(["A", "B", "it's \\", "D", "E", "F"][: 4 + day // 7], k=rng.randint(1, 5)))
    for _ in range(150)
]  # fmt: skip
for *_, items in BASKETS:  # a habit, so that some rule is significant
    items += ["B"] * ("F" in items)
DATA = [items for *_, items in BASKETS]
LINES = pa.Table.from_pylist(
    [
        {
            "b": b,
            "i": i,
            "name": i.lower(),
            "t": START + timedelta(day),
            "store": store,
            "w": w,
            "who": b % 9,
        }
        for b, (day, store, w, items) in enumerate(BASKETS)
        for i in items
    ]
)
KEYS = {"basket": "b", "item": "i"}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {
        # Thousands of small queries: starting quickly matters more than peak speed.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.sql.session.timeZone": "Pacific/Auckland",
    }
    session = local_cluster(tmp_path_factory.mktemp("spark"), settings)
    session.createDataFrame(LINES).write.saveAsTable("lines")
    session.url = f"sc://127.0.0.1:{port}"
    yield session
    session.stop()


def itemsets(model, column="count"):
    return {tuple(row["items"]): row[column] for row in model.itemsets.collect()}


def rules(model):
    counts = ("count", "antecedent_count", "consequent_count", "baskets")
    return {
        (tuple(row.antecedent_items), tuple(row.consequent_items)): tuple(row[c] for c in counts)
        for row in model.rules.collect()
    }


def assert_as_in_duckdb(model, views, lines=LINES, **options):
    """DuckDB's views have been checked against the oracle."""
    expected = sqlminer.mine(lines, **KEYS | options)
    assert model.views == expected.views
    for view in views.split():
        tables = model.view(view).toArrow(), pa.table(expected.view(view))
        assert tables[0].column_names == tables[1].column_names
        ours, theirs = (
            sorted(([*row.values()] for row in table.to_pylist()), key=lambda row: [str(v) for v in row if not isinstance(v, float)])
            for table in tables
        )  # fmt: skip
        assert theirs, view
        assert ours == [
            [pytest.approx(v, rel=1e-7) if isinstance(v, float) else v for v in row]
            for row in theirs
        ], view


def test_plain(spark, engine):
    options = {"min_support": 0.06, "max_consequent": 2, "label": "name", "significance": 1}
    model = sqlminer.mine("default.lines", con=spark, **KEYS, **options, engine=engine)
    assert model.run.first().engine == engine
    expected = oracle.frequent(DATA, 0.06)
    assert itemsets(model) == expected
    assert rules(model) == oracle.rules(expected, lambda _: DATA, 0.1, 0, 2)
    views = "items rules rule_items pairs complex_rules maximal_itemsets rule_measures key_rules"
    assert_as_in_duckdb(model, views, **options)
    assert "150 baskets" in model.summary()
    assert (
        len(spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) == 3
    )  # and the driver


def test_lifespans(spark):
    options = {
        "time": "t",
        "lifespan": True,
        "min_support": 0.15,
        "min_duration": 3,
        "period": "week",
    }
    options |= {
        "obsolete_before": "2024-03-26",
        "availability": [("A", date(2024, 3, 28), date(2024, 4, 9))],
    }
    model = sqlminer.mine("SELECT * FROM lines", con=spark, **KEYS, **options)
    spans = oracle.Lifespans([(day, items) for day, *_, items in BASKETS], {"A": (3, 15)})
    counts, supports = spans.eligible(3)
    expected = {x: n for x, n in counts.items() if supports[x] >= oracle.exact(0.15)}
    assert itemsets(model) == expected
    assert rules(model) == oracle.rules(expected, spans.baskets, 0.1)
    assert_as_in_duckdb(model, "itemsets rule_periods", **options)
    assert spark.conf.get("spark.sql.session.timeZone") == "Pacific/Auckland"


def test_top_by_item_weights(spark):
    weights = dict(
        zip(sorted({item for items in DATA for item in items}), (1, 5, 2, 9, 3, 4), strict=True)
    )
    model = sqlminer.mine(
        spark.table("lines"), con=spark, **KEYS, item_weights=weights, top=12, max_size=3
    )
    supports = oracle.item_weighted(DATA, weights, "mean")
    expected = oracle.top(oracle.counts(DATA, 3), supports, 12)
    assert itemsets(model, "weighted_support") == pytest.approx({x: supports[x] for x in expected})
    assert rules(model) == oracle.rules(expected, lambda _: DATA, 0.1)


def test_groups_with_basket_weights(spark):
    options = {"by": "store", "basket_weight": "w", "min_weighted_support": 0.15, "max_size": 3}
    options |= {"indirect_norm": "max", "value": "w * 2", "negative": True, "min_chi_square": 1}
    model = sqlminer.mine("lines", con=spark, **KEYS, **options)
    weights, data = zip(
        *((w, items) for _, store, w, items in BASKETS if store == "x"), strict=True
    )
    expected = {
        x for x, s in oracle.basket_weighted(data, weights).items() if s >= 0.15 and len(x) < 4
    }
    assert {
        tuple(row["items"]) for row in model.itemsets.filter("store = 'x'").collect()
    } == expected
    assert_as_in_duckdb(
        model, "rules rule_groups group_differences complex_rules negative_rules", **options
    )


def test_findings_customers_and_partners(spark):
    habits = [(b, item) for b in range(150, 330) for item in ("PQZ", "RS", "TU", "VW")[b % 4]]
    extra = [
        {"b": b, "i": i, "t": START + timedelta(b % 20), "w": 2.0, "who": b % 97} for b, i in habits
    ]
    lines = pa.concat_tables([LINES, pa.Table.from_pylist(extra, LINES.schema)])
    spark.createDataFrame(lines).createTempView("habits")
    options = {
        "bundles": True,
        "max_size": 2,
        "time": "t",
        "last": 18,
        "value": "w",
        "customer": "who",
    }
    options |= {"within": 2, "across": "kind", "partners": 3, "time_zone": "Europe/Berlin"}
    catalog = "SELECT * FROM (VALUES ('P', 'a'), ('Q', 'b'), ('R', 'a'), ('S', 'a'), ('T', 'a'), ('U', 'c')) AS c(i, kind)"
    model = sqlminer.mine("habits", con=spark, **KEYS, **options, catalog=catalog)
    assert_as_in_duckdb(
        model, "findings families bundles next_rules items", lines, **options, catalog=catalog
    )
    with duckdb.connect() as con:  # a script uses the same formula
        con.from_arrow(lines).create("habits")
        con.execute(sqlminer.compile("habits", **KEYS, **options, catalog=catalog))
        expected = con.sql("SELECT item || partner, weight FROM mining.partners").fetchall()
    assert {
        row.item + row.partner: row.weight for row in model.partners.collect()
    } == pytest.approx(dict(expected))


@pytest.mark.parametrize(
    "options",
    [
        {"keep": "closed", "min_count": 12},
        {"value": "w - 0.75", "min_value": 40},
        {"value": "w - 0.75", "top": 9, "rank_by": "value"},
    ],
)
def test_other_searches(spark, options, caplog):
    model = sqlminer.mine("lines", con=spark, **KEYS, max_size=3, **options, engine="fpgrowth")
    assert "This run is in SQL" in caplog.text
    assert_as_in_duckdb(model, "itemsets rules", max_size=3, **options)


def test_connect_and_a_failed_run(spark, monkeypatch):
    """The command line mines through Spark Connect; a run that fails while switching changes nothing."""
    command = [
        "mine",
        "lines",
        "--basket=b",
        "--item=i",
        "--min-count=9",
        "--max-size=2",
        "--limit=1",
    ]
    run = [sys.executable, "-m", "sqlminer", *command, "--spark", spark.url]
    assert "150 baskets" in subprocess.run(run, capture_output=True, text=True).stderr
    point = Spark._point

    def fail_once(self, schema, name, generation, comments):
        if name == "pairs" and generation == self.generation:
            raise KeyboardInterrupt
        point(self, schema, name, generation, comments)

    monkeypatch.setattr(Spark, "_point", fail_once)
    with pytest.raises(KeyboardInterrupt):
        sqlminer.mine("lines", con=spark, **KEYS, max_size=1)
    assert itemsets(sqlminer.load(spark)) == oracle.frequent(DATA, min_count=9, max_size=2)
    [generation] = {schema.name for schema in spark.catalog.listDatabases()} - {"default", "mining"}
    assert not [table for table in spark.catalog.listTables(generation) if "sqlminer" in table.name]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("lines", {"threads": 2}, "--threads cannot be used with Spark"),
        ("lines", {"db": "shop.duckdb"}, "--db and --source-db cannot"),
        ("lines", {"layout": "wide", "item": None}, "--layout wide"),
        (__file__, {}, "spark.read"),
        ("line", {}, "Did you mean 'lines'"),
        ("lines", {"where": "nope"}, "--where"),
        ("lines", {"into": "default"}, "did not make"),
    ],
)
def test_refusals(spark, source, options, message):
    spark.sql("CREATE OR REPLACE VIEW default.rules AS SELECT 1 AS mine")
    with pytest.raises(SqlminerError, match=message):
        sqlminer.mine(source, con=spark, **(KEYS | options))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_support": 0.02}, (385, 240_991)),
        (
            {"min_support": 0.02, "time": "InvoiceDate", "lifespan": True, "min_duration": 60},
            (579, 293_930),
        ),
        ({"min_weighted_support": 0.04, "item_weights": "bands"}, (407, 212_205)),
    ],
)
def test_online_retail(spark, tmp_path, tmp_path_factory, options, expected):
    for name, file in (("retail", "online_retail.csv.gz"), ("bands", "online_retail_weights.csv")):
        if not spark.catalog.tableExists(name):
            copy = str(tmp_path_factory.mktemp(name) / "data.parquet")
            duckdb.read_csv(str(public(f"retail/{file}")), sample_size=-1).to_parquet(copy)
            spark.read.parquet(copy).createTempView(name)
    keys = {"basket": "InvoiceNo", "item": "StockCode", "where": "Quantity > 0 AND UnitPrice > 0"}
    with sqlminer.mine("retail", con=spark, **keys, **options, out=tmp_path / "m.duckdb") as model:
        assert totals(model) == expected


@pytest.mark.parametrize(
    "url",
    ["sc://127.0.0.1/x;token=hush", "sc://127.0.0.1/;token:hush", "sc:/127.0.0.1/;token=hush"],
)
def test_a_malformed_address_keeps_its_token(url):
    # In a process of its own, since even a failed attempt leaves PySpark in Connect mode.
    command = ["-m", "sqlminer", "mine", "t", "--basket=b", "--item=i", "--spark", url]
    result = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    assert (result.returncode, "Spark" in result.stderr, "hush" in result.stderr) == (
        1,
        True,
        False,
    )


def test_collated_columns(spark):
    def spelt(text, column, collation):
        return f"collate(if(hash(b, i) % 2 = 0, upper({text}), lower({text})), '{collation}') AS {column}"

    columns = [
        spelt("concat('o', b)", "b", "UTF8_LCASE"),
        spelt("i", "i", "UNICODE_CI"),
        spelt("store", "store", "UTF8_LCASE"),
        spelt("concat('c', who)", "who", "UTF8_LCASE"),
        "collate(name, 'UTF8_LCASE') AS name",
    ]
    options = KEYS | {
        "by": "store",
        "customer": "who",
        "label": "name",
        "min_count": 5,
        "max_size": 2,
    }
    model = sqlminer.mine(f"SELECT {', '.join(columns)} FROM lines", con=spark, **options)
    expected = sqlminer.mine(LINES, **options)
    for view, names in (
        ("itemsets", "itemset count"),
        ("rules", "antecedent consequent count customers"),
    ):
        ours, theirs = (
            sorted(tuple(str(row[name]).lower() for name in ("store", *names.split())) for row in table.to_pylist())
            for table in (model.view(view).toArrow(), pa.table(expected.view(view)))
        )  # fmt: skip
        assert ours == theirs != []


def test_an_item_and_a_label_from_the_catalog(spark):
    lines = "SELECT * FROM (VALUES (1, 'a'), (1, 'b'), (1, 'c'), (2, 'a'), (2, 'x')) AS l(b, sku)"
    catalog = "SELECT * FROM (VALUES ('a', 'P', 'p'), ('b', 'P', 'p'), ('c', 'Q', 'q')) AS c(sku, kind, name)"
    options = {"basket": "b", "item": "kind", "label": "name", "min_count": 1, "max_size": 2}
    model = sqlminer.mine(lines, con=spark, catalog=catalog, across="family", **options)
    assert {(row.item, row.label, row["count"]) for row in model.items.collect()} == {
        ("P", "p", 2),
        ("Q", "q", 1),
    }


SHOP = {"basket": "order_id", "item": "sku", "label": "product"}


@pytest.fixture(scope="module")
def shop(spark):
    lines = pa.table(duckdb.read_csv(str(ORDERS)).project("* EXCLUDE (ordered_at)"))
    spark.createDataFrame(lines).write.saveAsTable("shop")
    return lines


@pytest.fixture
def many_shards(monkeypatch):
    monkeypatch.setattr(shards, "_MOST_WORK", 4000)


def rounded(rows):
    """Sums of fractions may differ in their last digits."""
    return {
        view: [[float(f"{v:.9g}") if isinstance(v, float) else v for v in row] for row in own]
        for view, own in rows.items()
    }


def assert_comes_home(spark, shop, file, engine="fpgrowth", **options):
    with sqlminer.mine("shop", con=spark, out=file, engine=engine, **SHOP, **options) as model:
        assert model.run.project("engine").fetchall() == [(engine,)]
        assert len(model.rules) > 5
        assert rounded(every_row(model)) == rounded(
            every_row(sqlminer.mine(shop, **SHOP, **options))
        )


@pytest.mark.parametrize(
    ("engine", "options"),
    [
        ("fpgrowth", {"min_count": 8, "by": "store"}),
        ("fpgrowth", {}),
        ("sql", {"max_size": 3}),
        ("fpgrowth", {"top": 5, "by": "store", "exclude": "P02"}),
        ("fpgrowth", {"min_count": 5, "require": "P01"}),
        ("fpgrowth", {"min_count": 5, "consequent": "P03", "max_consequent": 2}),
    ],
)
def test_a_model_in_a_file_is_duckdbs_own(spark, shop, tmp_path, many_shards, engine, options):
    assert_comes_home(spark, shop, tmp_path / "model.duckdb", engine, **options)


def test_leaders_that_do_not_fit_a_task(spark, shop, tmp_path, monkeypatch):
    """At this memory, the baskets spill and the common items are heavy."""
    monkeypatch.setattr(shards, "TASK", Resources(memory=60_000, threads=1))
    assert_comes_home(spark, shop, tmp_path / "model.duckdb", max_size=3)


def test_a_model_in_a_file_is_an_ordinary_one(spark, shop, tmp_path):
    file, schemas = tmp_path / "model.duckdb", len(spark.catalog.listDatabases())
    spark.sql("CREATE OR REPLACE VIEW growing AS SELECT * FROM shop WHERE store = 'Harbour'")
    with sqlminer.mine("growing", con=spark, out=file, min_support=0.02, **SHOP) as model:
        assert len(model.recommend("P01")) == 5
        assert model.report(tmp_path / "page.html").exists()
        assert model.export(tmp_path / "export")
        assert len(sqlminer.check(ORDERS, rules=model)) == len(model.rules)
    assert len(spark.catalog.listDatabases()) == schemas
    with pytest.raises(SqlminerError, match="give --spark URL"):
        sqlminer.refresh(file)
    spark.sql("CREATE OR REPLACE VIEW growing AS SELECT * FROM shop")
    command = [sys.executable, "-m", "sqlminer", "refresh", "--db", file, "--spark", spark.url]
    assert "2,555 baskets" in subprocess.run(command, capture_output=True, text=True).stderr
    with sqlminer.load(file) as model:
        assert len(model.rule_changes.filter("change = 'gone' AND count > 0"))
        assert totals(model) == totals(sqlminer.mine(shop, min_support=0.02, **SHOP))


def test_the_driver_gets_no_more_rows_from_more_baskets(spark, shop, tmp_path, monkeypatch):
    gathered, gather = [], Cluster.gather

    def counting(self, call):
        gathered[-1] += (table := gather(self, call)).rows
        return table

    monkeypatch.setattr(Cluster, "gather", counting)
    for copies in (1, 4):
        gathered.append(0)
        source = f"SELECT order_id * 4 + id AS order_id, sku, product FROM shop, range({copies})"
        sqlminer.mine(
            source, con=spark, out=tmp_path / "m.duckdb", min_support=0.02, **SHOP
        ).close()
    assert gathered[0] == gathered[1] > 0


def test_the_budget_holds_across_tasks(spark, shop, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_MOST_WORK", 1500)
    # One shard has most of these itemsets, and so is asked twice.
    source = "SELECT order_id, sku FROM shop UNION ALL SELECT -a.id - 1, 'x' || b.id FROM range(11) a, range(11) b WHERE a.id <> b.id"
    options = {"basket": "order_id", "item": "sku", "min_count": 5, "max_consequent": 0}
    expected = totals(sqlminer.mine(spark.sql(source).toArrow(), **options))
    runs, run = [], shards.run
    monkeypatch.setattr(shards, "run", lambda *given: runs.append(len(given[4])) or run(*given))
    options |= {"con": spark, "out": tmp_path / "m.duckdb"}
    with sqlminer.mine(source, **options, max_itemsets=expected[0]) as model:
        assert totals(model) == expected
    assert len(list(filter(None, runs))) == 2
    with pytest.raises(SqlminerError, match="The search would pass"):
        sqlminer.mine(source, **options, max_itemsets=expected[0] - 1)
    with pytest.raises(SqlminerError, match=r"5 baskets share \d+ or more items"):
        sqlminer.mine(
            "SELECT a.id AS order_id, b.id AS sku FROM range(5) a, range(90) b", **options
        )


def test_auto_says_why_it_stays_in_sql(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "__version__", "9.9")
    options = KEYS | {"con": spark, "min_count": 9, "max_size": 2, "out": tmp_path / "m.duckdb"}
    with sqlminer.mine("lines", **options) as model:
        said = f"Engine: sql; the executors have sqlminer {sqlminer.__version__}, not 9.9."
        assert said in model.summary()
    with pytest.raises(SqlminerError, match="fpgrowth cannot run here"):
        sqlminer.mine("lines", **options, engine="fpgrowth")
    assert "cannot import" in executors.lack(Spark(spark), "sqlminer.missing")


def test_an_executor_dies_during_the_search(spark, shop, tmp_path, many_shards, monkeypatch):
    mark, by_shard = tmp_path / "killed", executors.by_shard

    def sabotaged(db, rows, count, function):
        def dying(shard, batches):
            if shard == 1 and not mark.exists():
                # This worker's parent is PySpark's daemon, and that one's the test's executor.
                executor = Path(f"/proc/{os.getppid()}/stat").read_text().split()[3]
                assert "ExecutorBackend" in Path(f"/proc/{executor}/cmdline").read_text()
                mark.touch()
                os.kill(int(executor), signal.SIGKILL)
            return function(shard, batches)

        return by_shard(db, rows, count, dying)

    monkeypatch.setattr(executors, "by_shard", sabotaged)
    assert_comes_home(spark, shop, tmp_path / "model.duckdb", min_count=8)
    assert mark.exists()


def test_sequences(spark):
    options = {"basket": "who", "time": "t", "sequences": True, "by": "store", "min_count": 5}
    options |= {"max_size": 3, "max_consequent": 0}
    model = sqlminer.mine("lines", con=spark, **KEYS | options)
    assert_as_in_duckdb(model, "sequences", **options)


def test_a_hierarchy_with_a_budget_beyond_32_bits(spark, tmp_path):
    tree = "SELECT * FROM (VALUES ('A', 'x'), ('B', 'x'), ('D', 'y')) AS t(item, kind)"
    options = KEYS | {"hierarchy": tree, "min_count": 12, "max_size": 3, "max_consequent": 2}
    options |= {"max_itemsets": 3_000_000_000}
    with sqlminer.mine("lines", con=spark, out=tmp_path / "m.duckdb", **options) as model:
        assert rounded(every_row(model)) == rounded(every_row(sqlminer.mine(LINES, **options)))
