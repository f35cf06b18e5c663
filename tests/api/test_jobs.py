"""CREATE MODEL, compiled scripts and refreshes."""

import json
from contextlib import suppress

import duckdb
import pytest
from helpers import ORDERS, baskets, cli, itemsets, one, public

import sqlminer
from sqlminer import SqlminerError

SHOP = {"basket": "order_id", "item": "sku"}
CATEGORIES = str(ORDERS.with_name("categories.csv"))
PRICES = str(ORDERS.with_name("prices.csv"))


@pytest.fixture
def shop(con):
    con.read_csv(str(ORDERS)).project("*, order_id // 100 AS n").create("lines")
    return con


def test_create_and_drop_model(shop):
    rows = sqlminer.sql(
        shop,
        """-- a job; with é
        CREATE TABLE "a;b" AS SELECT *, sku AS "the item" FROM lines;;
        create or replace model "My model" /* ; */ options (
          basket = ['order_id'], item = "the item", MIN_SUPPORT = 1 / 100, by = 'store', -- (
          where = 'sku <> '';''', negative = true, exclude = ['P01', 'P02'],
        ) AS FROM "a;b" WHERE quantity > 0;
        SELECT count(*) FROM "My model".itemsets""",
    )
    options = {
        "min_support": 0.01,
        "by": "store",
        "where": "quantity > 0",
        "exclude": ["P01", "P02"],
    }
    assert rows.fetchall() == [(len(sqlminer.mine(ORDERS, **SHOP, **options).itemsets),)]
    create = "MODEL {} \"My model\" OPTIONS (basket = 'order_id', item = 'sku') AS FROM lines"
    with pytest.raises(SqlminerError, match="exists"):
        sqlminer.sql(shop, "CREATE " + create.format(""))
    assert sqlminer.sql(shop, "CREATE " + create.format("IF NOT EXISTS")).settings.negative
    assert sqlminer.sql(shop, 'DROP MODEL "My model"; DROP MODEL IF EXISTS "My model"') is None
    assert shop.sql("FROM duckdb_schemas() WHERE schema_name = 'My model'").fetchall() == []


def test_drop_model_keeps_the_users_objects(con):
    sqlminer.mine(baskets("AB"), con=con)
    sqlminer.sql(con, "CREATE TABLE mining.notes AS SELECT 1; DROP MODEL mining")
    assert con.sql("SELECT table_name FROM information_schema.tables").fetchall() == [("notes",)]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("SELECT nope", "nope"),
        ("SELECT error('late') FROM range(2)", "late"),
        ("CREATE MODEL m OPTIONS (itemm = 'x') AS SELECT 1", "Did you mean 'item'"),
        ("CREATE MODEL m OPTIONS (out = 'x') AS SELECT 1", "no option 'out'"),
        ("CREATE MODEL m OPTIONS (item) AS SELECT 1", "name = value"),
        ("CREATE MODEL m OPTIONS (item = 'x') SELECT 1", "Expected CREATE"),
        ("CREATE MODEL a.b AS SELECT 1", "schema"),
        ("DROP MODEL m", "no model"),
    ],
)
def test_errors_name_the_statement_and_its_line(con, statement, message):
    with pytest.raises(SqlminerError, match=f"(?s)Statement 2, at line 3.*{message}"):
        sqlminer.sql(con, f"SELECT 'é';\n-- a comment\n{statement};\nSELECT 3")


def test_run_reads_standard_input():
    job = f"""CREATE MODEL m OPTIONS (basket = 'order_id', item = 'sku') AS FROM '{ORDERS}';
              SELECT baskets FROM m.run"""
    assert json.loads(cli("run", "--format", "json", input=job).stdout) == [{"baskets": 2555}]


def assert_same_model(con, source, **options):
    script = sqlminer.compile(source, **options)
    con.execute(script)
    con.execute(script)  # the next night
    compiled, mined = sqlminer.load(con), sqlminer.mine(source, con=con, into="mined", **options)
    assert compiled.views == mined.views
    assert len(mined.rules) > 0
    for view in set(mined.views) - {"run"}:
        assert sorted(compiled.view(view).fetchall(), key=repr) == sorted(
            mined.view(view).fetchall(), key=repr
        )
    assert compiled.summary().splitlines()[0] == mined.summary().splitlines()[0]
    assert con.sql("FROM information_schema.tables WHERE table_catalog = 'temp'").fetchall() == []


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (
            "lines",
            {"min_support": 0.005, "max_consequent": 2, "negative": True, "label": "product"},
        ),
        (
            str(ORDERS),
            {"top": 40, "by": "store", "value": "quantity * price", "where": "quantity > 0"},
        ),
        (
            str(ORDERS),
            {"min_support": 0.03, "time": "ordered_at", "lifespan": True, "period": "month"},
        ),
        (
            "lines",
            {"top": 30, "time": "n", "lifespan": True, "availability": "SELECT 'P01', 105, 120"},
        ),
        ("FROM lines", {"min_weighted_support": 0.05, "item_weights": PRICES, "require": "P01"}),
        ("lines", {"min_weighted_support": 0.01, "basket_weight": "n", "materialize": True}),
        (
            "lines",
            {"min_count": 20, "catalog": CATEGORIES, "across": "department", "time": "ordered_at"},
        ),
        (
            "lines",
            {"min_count": 20, "customer": "store", "min_customers": 2, "time": "n", "within": 3},
        ),
        ("lines", {"min_count": 20, "keep": "closed", "by": "store"}),
    ],
)
def test_a_script_builds_the_same_model(shop, source, options):
    assert_same_model(shop, source, **SHOP, max_size=3, **options)


def test_a_script_replaces_a_model_that_has_more_views(shop):
    sqlminer.mine("lines", con=shop, **SHOP, min_count=20)
    assert_same_model(shop, "lines", **SHOP, max_size=3, min_count=20, keep="closed")


def test_a_script_names_the_tables_that_it_cannot_replace_by_views(shop):
    before = len(sqlminer.mine("lines", con=shop, **SHOP, min_count=20, materialize=True).rules)
    with pytest.raises(duckdb.Error, match=r"pairs.* as --materialize decides"):
        shop.execute(sqlminer.compile("lines", **SHOP, max_size=2))
    shop.rollback()
    assert len(sqlminer.load(shop).rules) == before


def test_a_script_on_online_retail(con):
    options = {
        "basket": "InvoiceNo",
        "item": "StockCode",
        "where": "Quantity > 0 AND UnitPrice > 0",
    }
    source = str(public("retail/online_retail.csv.gz"))
    assert_same_model(con, source, min_support=0.02, max_size=4, label="Description", **options)


@pytest.mark.parametrize(
    ("damage", "options"),
    [
        ("ALTER TABLE lines DROP sku", {}),
        ("CREATE OR REPLACE VIEW mining.pairs AS SELECT 1", {}),
        ("SELECT 1", {"max_itemsets": 100}),
        ("SELECT 1", {"item_weights": "SELECT 'P01', 1"}),
    ],
)
def test_a_failing_script_leaves_the_model_even_if_the_client_goes_on(shop, damage, options):
    expected = itemsets(sqlminer.mine(baskets("2*AB"), con=shop))
    shop.execute(damage)
    failures = 0
    for statement in duckdb.extract_statements(
        sqlminer.compile("lines", **SHOP, max_size=2, **options)
    ):
        failures += 1
        with suppress(duckdb.Error):
            shop.execute(statement)
            failures -= 1
    assert failures
    assert itemsets(sqlminer.load(shop)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "--max-size"), ({"hierarchy": "t"}, "--hierarchy"), ({"engine": "fpgrowth"}, "fpgrowth")],
)
def test_what_a_script_cannot_express_is_refused(options, message):
    with pytest.raises(SqlminerError, match=message):
        sqlminer.compile("lines", **SHOP, **options)


def test_refresh_repeats_the_run_and_lists_the_changes(tmp_path, monkeypatch):
    def fill(text):
        rows = [(at, item) for at, basket in enumerate(baskets(text)) for item in basket]
        with duckdb.connect(tmp_path / "shop.duckdb") as con:
            con.execute("CREATE OR REPLACE TABLE lines (b INT, i TEXT, store TEXT DEFAULT 'x')")
            con.executemany("INSERT INTO lines (b, i) VALUES (?, ?)", rows)

    fill("2*AB 2*CD 2*EF 2*Z")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.csv").write_text("item,weight\nA,1\n")
    options = {
        "basket": "b",
        "item": "i",
        "by": "store",
        "item_weights": "w.csv",
        "default_weight": 1,
    }
    sqlminer.mine("lines", db="shop.duckdb", out="rules.duckdb", min_count=2, **options).close()
    fill("2*AB 2*CX 3*EF Z")
    monkeypatch.chdir(tmp_path.parent)
    assert "2 new, 2 gone, 2 changed" in cli("refresh", "--db", tmp_path / "rules.duckdb").stderr
    with sqlminer.load(tmp_path / "rules.duckdb") as model:
        changed = model.rule_changes.filter("antecedent = 'E'")
        assert one(changed, "store, change, previous_count, count") == ("x", "changed", 2, 3)


def test_a_model_of_a_list_cannot_be_refreshed(con):
    sqlminer.mine(baskets("AB"), con=con)
    with pytest.raises(SqlminerError, match="cannot be read again"):
        sqlminer.refresh(con)


def test_a_text_of_several_lines_is_kept_in_a_script(con):
    con.execute("CREATE TABLE t AS SELECT 1 AS b, unnest(['x' || chr(10) || 'y', 'z']) AS i")
    con.execute(sqlminer.compile("t", basket="b", item="i", where="i <> 'x\ny'", max_size=1))
    assert itemsets(sqlminer.load(con)) == {("z",): 1}


@pytest.mark.parametrize("suffix", ["parquet", "json"])
@pytest.mark.parametrize("items", ["['A', 'A ', 'B']", "[1.5, 'nan'::DOUBLE, 2.5]"])
def test_a_script_reads_items_as_mine_does(con, tmp_path, items, suffix):
    path = str(tmp_path / f"lines.{suffix}")
    con.execute(f"COPY (SELECT range AS b, unnest({items}) AS i FROM range(3)) TO '{path}'")
    assert_same_model(con, path, basket="b", item="i", max_size=3)


@pytest.mark.parametrize("item", ["['A', 'B']", "'A'::ENUM('B', 'A')"])
def test_a_script_stops_at_items_that_it_would_misread(con, item):
    with pytest.raises(duckdb.Error, match="An item must be"):
        con.execute(
            sqlminer.compile(f"SELECT 1 AS b, {item} AS i", basket="b", item="i", max_size=2)
        )


def test_a_model_in_an_attached_database(shop):
    shop.execute("ATTACH ':memory:' AS other")
    expected = itemsets(sqlminer.mine("lines", con=shop, into="other.mining", top=5, **SHOP))
    assert shop.sql(
        "SELECT DISTINCT database_name, schema_name FROM duckdb_views() WHERE NOT internal"
    ).fetchall() == [("other", "mining")]
    assert itemsets(sqlminer.refresh(shop, "other.mining")) == expected
    sqlminer.sql(
        shop,
        "CREATE MODEL other.m OPTIONS (basket = 'order_id', item = 'sku', top = 5) AS FROM lines; DROP MODEL other.mining",
    )
    assert itemsets(sqlminer.load(shop, "other.m")) == expected
    assert shop.sql("FROM duckdb_schemas() WHERE schema_name = 'mining'").fetchall() == []
