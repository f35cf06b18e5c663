"""PostgreSQL and SQLite as sources."""

import os
import secrets
import shlex
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import date
from decimal import Decimal
from uuid import UUID

import duckdb
import pytest
from helpers import ORDERS, cli, every_row, itemsets, one, public, rules, totals
from postgres import PASSWORD, Server

import sqlminer
from sqlminer import SqlminerError
from sqlminer.db import foreign, sqlite

SHOP = {"basket": "order_id", "item": "sku", "min_count": 20}
FLAGS = ("--basket", "order_id", "--item", "sku", "--min-count", 20)


@pytest.fixture
def lite(tmp_path):
    def write(script):
        with closing(sqlite3.connect(tmp_path / "my shop?.db")) as con:
            con.executescript(script)
        return tmp_path / "my shop?.db"

    return write


def test_a_table_in_postgresql_gives_the_same_model(pg):
    pg.run(
        'CREATE TABLE "Product List" AS SELECT DISTINCT sku, left(product, 1) AS initial FROM lines'
    )
    options = SHOP | {
        "label": "product",
        "value": "quantity * price",
        "time": "ordered_at",
        "by": "store",
    }
    catalog = f"SELECT DISTINCT sku, left(product, 1) AS initial FROM '{ORDERS}'"
    expected = every_row(sqlminer.mine(ORDERS, catalog=catalog, **options))
    for source in ("lines", "Public.LINES", "SELECT * FROM lines WHERE sku::text LIKE 'P%';"):
        assert (
            every_row(sqlminer.mine(source, source_db=pg.url, catalog="Product List", **options))
            == expected
        )


def test_only_the_columns_needed_are_read_and_nothing_is_written(pg):
    source = "SELECT *, 1 / (quantity - quantity) AS trap FROM lines"
    assert one(sqlminer.mine(source, source_db=pg.url, **SHOP).run, "baskets") == 2555
    pg.run("CREATE SEQUENCE s")
    with pytest.raises(SqlminerError, match="read-only"):
        sqlminer.mine("SELECT nextval('s') AS order_id, 1 AS sku", source_db=pg.url, **SHOP)


def test_postgresqls_types_there_and_back(pg):
    one_id, other = UUID(int=1), UUID(int=2**127)
    pg.run(
        "CREATE DOMAIN amount AS numeric(10, 2)",
        "CREATE TYPE shop AS ENUM ('north')",
        'CREATE TABLE "Odd ""one" ("Order" numeric(22), "it?em" uuid, v amount, at timestamptz, s shop, size numeric)',
        f"""INSERT INTO "Odd ""one" SELECT 1e20 + n / 2, (ARRAY['{one_id}', '{other}'])[n % 2 + 1]::uuid, 0.1,
            CASE WHEN n < 5 THEN timestamptz '2024-03-01 23:30-02' ELSE 'infinity' END, 'north', 10002.5 FROM generate_series(0, 5) n""",
    )
    model = sqlminer.mine(
        'Odd "one', source_db=pg.url, basket="order", item="it?em", value="v", time="at", lifespan=True, by="s",
    )  # fmt: skip
    assert rules(model, "count, antecedent_value, valid_from")[(one_id,), (other,)] == (
        3,
        0.3,
        date(2024, 3, 2),
    )
    model.export(pg.url)
    assert pg.rows(
        "SELECT item::text, pg_typeof(item)::text, pg_typeof(valid_to)::text FROM mining.items ORDER BY 1"
    ) == [(str(item), "uuid", "date") for item in (one_id, other)]
    sizes = sqlminer.mine('Odd "one', source_db=pg.url, basket="order", item="size", into="sizes")
    assert one(sizes.items, "item") == Decimal("10002.5")
    sizes.export(pg.url)
    assert pg.rows("SELECT item::text FROM sizes.items") == [("10002.5",)]


def test_sqlites_mixed_types(lite):
    path = lite("""
        CREATE TABLE "order lines" (b, i, q, t TEXT);
        WITH RECURSIVE n(n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM n WHERE n < 3009)
        INSERT INTO "order lines" SELECT n, NULL, 1, NULL FROM n;
        INSERT INTO "order lines" VALUES (1, 7, 1, '2024-03-01'), ('1', '007', '2', '2024-03-01 10:00:00'),
          (2.0, '7', 0.5, '2024-03-02T09:00:00Z'), (2, '007', 'n/a', NULL);
        CREATE TABLE weights AS SELECT '7' AS i, 2 AS w UNION SELECT '007', '0.5';""")
    before, options = (
        path.read_bytes(),
        {"basket": "b", "item": "i", "min_count": 1, "source_db": path},
    )
    model = sqlminer.mine(
        "order lines", value="q", time="t", period="day", item_weights="weights", **options
    )
    assert one(model.run, "baskets") == 3002
    assert rules(model, "count, antecedent_value, consequent_value")[("7",), ("007",)] == (
        2,
        1.5,
        2,
    )
    assert itemsets(
        sqlminer.mine("SELECT b, 5 AS i FROM 'order lines' WHERE b = 10", **options)
    ) == {(5,): 1}
    assert path.read_bytes() == before


def test_a_sqlite_file_given_as_db_gets_the_command(lite):
    path = lite(
        "CREATE TABLE t AS SELECT 1 AS order_id, 'A' AS sku UNION SELECT 1, 'B' UNION SELECT 2, 'A'"
    )
    for arguments in (("--db", path, *FLAGS[:4]), ("--source-db", path)):
        advice = cli("mine", "t", *arguments).stderr.partition("This may fit: sqlminer ")[2]
        assert "2 baskets, 2 items" in cli(*shlex.split(advice)).stderr
    assert "no such table" in cli("mine", "u", "--source-db", path, *FLAGS).stderr


def test_a_duckdb_file_as_source_db_keeps_its_lock(tmp_path):
    with duckdb.connect(file := tmp_path / "shop.duckdb") as con:
        con.read_csv(str(ORDERS)).create("lines")
        assert one(sqlminer.mine("lines", con=con, source_db=file, **SHOP).run, "baskets") == 2555
        writer = subprocess.run(
            [sys.executable, "-c", f"import duckdb; duckdb.connect({str(file)!r})"],
            capture_output=True,
        )
        assert b"lock" in writer.stderr
    assert one(sqlminer.mine("lines", source_db=file, **SHOP).run, "baskets, source_db") == (
        2555,
        str(file),
    )


def test_a_missing_or_old_driver_is_named(pg, monkeypatch):
    monkeypatch.setattr("adbc_driver_postgresql.__version__", "1.9.0")
    with pytest.raises(SqlminerError, match=r"1\.9\.0 is too old.*>=1\.12"):
        sqlminer.mine([["A", "B"]]).export(pg.url)
    monkeypatch.setitem(sys.modules, "adbc_driver_postgresql.dbapi", None)
    with pytest.raises(SqlminerError, match=r"needs a driver.*adbc-driver-postgresql"):
        sqlminer.mine("lines", source_db=pg.url, **SHOP)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("postgres://u:hush@h:1/d?sslmode=disable", "postgresql://u@h:1/d?sslmode=disable"),
        ("postgresql+psycopg2://u:hu@sh/x@h/d", "postgresql://u@h/d"),
        ("postgresql://h:5432/d?user=a@b&password=hush", "postgresql://h:5432/d?user=a@b"),
        ("postgresql://u:123/hush@h/d", "postgresql://u@h/d"),
        ("postgresql://u:123?hush@h/d", "postgresql://u@h/d"),
    ],
)
def test_a_url_is_shown_without_its_password(url, shown):
    assert foreign.address(url).name == shown


def test_last_ends_at_the_newest_basket(con):
    source = "FROM (VALUES (1, 'A', 7), (1, 'B', 9), (2, 'A', 8), (3, 'C', 10), (4, 'D', NULL)) t(b, i, t)"
    options = {"basket": "b", "item": "i", "time": "t", "last": 3, "min_count": 1, "max_size": 2}
    for rows in (source, f"SELECT b, i, DATE '2020-01-01' + t AS t {source}"):
        con.execute(sqlminer.compile(rows, **options))
        assert (
            itemsets(sqlminer.load(con))
            == itemsets(sqlminer.mine(rows, **options))
            == {("A",): 1, ("C",): 1}
        )


def test_online_retail_from_both(pg, con, tmp_path):
    rows = con.read_csv(str(public("retail/online_retail.csv.gz")), dtype={"InvoiceNo": "VARCHAR"})
    pg.load(rows)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as lite:
        rows.df().to_sql("lines", lite, index=False)
    options = {
        "basket": "InvoiceNo",
        "item": "StockCode",
        "where": "Quantity > 0 AND UnitPrice > 0",
    }
    for place in (pg.url, tmp_path / "shop.db"):
        assert totals(sqlminer.mine("lines", source_db=place, min_support=0.01, **options)) == (
            2026,
            668_173,
        )
        timed = {"time": "InvoiceDate", "lifespan": True, "min_support": 0.02, "min_duration": 60}
        assert totals(sqlminer.mine("lines", source_db=place, **timed, **options)) == (579, 293_930)


def test_json_in_postgresql(pg):
    pg.run(
        """CREATE TABLE orders AS SELECT n AS id, '[{"sku": "A"}, {"sku": "B"}]'::jsonb AS lines FROM generate_series(1, 300) n"""
    )
    model = sqlminer.mine("orders", source_db=pg.url, basket="id", item="lines.sku")
    assert itemsets(model)["A", "B"] == 300


def test_a_header_that_sqlite_imported_is_no_basket(lite):
    path = lite(
        "CREATE TABLE t (o TEXT, item TEXT); INSERT INTO t VALUES ('o', 'item'), ('1', 'tea');"
    )
    with pytest.raises(SqlminerError, match="the header again"):
        sqlminer.mine("t", source_db=path, basket="o", item="item")


@pytest.mark.parametrize(
    "place", [["postgresql://u:secret@/x"], ["t", "--source-db", "jdbc:postgresql://u:secret@/x"]]
)
def test_a_url_in_the_wrong_place_is_not_shown(place):
    result = cli("mine", *place, "--basket=b", "--item=i")
    assert (result.exit_code, "secret" in result.output) == (1, False)


def test_where_sees_infinite_dates_times_of_day_and_intervals(pg):
    pg.run(
        "CREATE TABLE t AS SELECT 1 AS b, i, d::date, d::timestamptz AS z, c::time, c::interval AS n "
        "FROM (VALUES ('a', 'infinity', '10:00'), ('b', '-infinity', '08:00'), ('c', NULL, NULL)) v(i, d, c)"
    )
    for where, item in [
        ("d > DATE '9999-12-31' AND z = 'infinity'", "a"),
        ("d = '-infinity' AND NOT isfinite(z)", "b"),
        ("c >= '9:00' AND n > INTERVAL 9 HOUR", "a"),
    ]:
        model = sqlminer.mine("t", source_db=pg.url, basket="b", item="i", where=where)
        assert one(model.items, "item") == item


def test_an_odd_number_leaves_long_keys_apart(pg, lite):
    rows = "(100000000000000001, 16), (100000000000000002, 16), ({}, 1.5)"
    pg.run("CREATE TABLE t (b numeric, i numeric)", "INSERT INTO t VALUES " + rows.format("'NaN'"))
    path = lite("CREATE TABLE t (b, i); INSERT INTO t VALUES " + rows.format(0.5))
    for database, item in ((pg.url, Decimal(16)), (path, "16")):
        model = sqlminer.mine("t", source_db=database, basket="b", item="i", min_count=2)
        assert itemsets(model) == {(item,): 2}


def test_a_role_that_may_read_only_the_columns_needed(pg):
    role = "c" + secrets.token_hex(4)
    pg.run(
        f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'",
        f"GRANT SELECT (order_id, sku) ON lines TO {role}",
    )
    model = sqlminer.mine("lines", source_db=pg.url.replace("owner", role), **SHOP)
    assert itemsets(model) == itemsets(sqlminer.mine(ORDERS, **SHOP))


def test_sigterm_cancels_a_query_that_waits(pg):
    slow = "SELECT lines.* FROM lines, pg_sleep(600)"
    command = [
        sys.executable,
        "-m",
        "sqlminer",
        "mine",
        slow,
        "--source-db",
        pg.url,
        *map(str, FLAGS),
    ]
    with subprocess.Popen(command) as miner:
        while not pg.rows("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"):
            assert miner.poll() is None
        miner.terminate()
        assert miner.wait() == -signal.SIGTERM


def test_last_says_what_it_leaves_out_and_refuses_a_year_that_has_not_come():
    rows = "SELECT range AS b, 'A' AS i, DATE '2020-01-01' + nullif(range, 0)::INT AS t FROM range(200)"
    options = {"basket": "b", "item": "i", "time": "t", "last": 10}
    assert "189 older, 1 without a time" in sqlminer.mine(rows, **options).summary()
    with pytest.raises(SqlminerError, match="2920-01-01, in the future"):
        sqlminer.mine(f"{rows} UNION SELECT 200, 'A', DATE '2920-01-01'", **options)


TWO_LINES = "CREATE TABLE t (b int, i text); INSERT INTO t VALUES (1, 'A'), (1, 'B');"
KEYS = {"basket": "b", "item": "i", "min_count": 1}


def in_another_process(path, statement):
    code = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1], 0); c.executescript(sys.argv[2]); c.close()"
    subprocess.run([sys.executable, "-c", code, path, statement], check=True)


def test_the_callers_sqlite_connection_loses_no_row(lite):
    path = lite("PRAGMA journal_mode = WAL;" + TWO_LINES)
    with closing(sqlite3.connect(path, isolation_level=None)) as held:
        held.execute("INSERT INTO t VALUES (2, 'A')")
        assert one(sqlminer.mine("t", source_db=path, **KEYS).run, "baskets") == 2
        in_another_process(path, "SELECT * FROM t")
        held.execute("INSERT INTO t VALUES (3, 'ours')")
        in_another_process(path, "INSERT INTO t VALUES (4, 'theirs')")
    with closing(sqlite3.connect(path)) as after:
        assert after.execute("SELECT i FROM t WHERE b > 2").fetchall() == [("ours",), ("theirs",)]


@pytest.mark.parametrize("may_write", [True, False])
def test_nothing_is_left_beside_a_sqlite_file(lite, monkeypatch, may_write):
    path = lite("PRAGMA journal_mode = WAL;" + TWO_LINES)
    before = path.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: may_write)  # root may write any file
    assert itemsets(sqlminer.mine("t", source_db=path, **KEYS))["A", "B"] == 1
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)
    if not may_write:
        with pytest.raises(SqlminerError, match="changed"), sqlite.connected(foreign.address(path)):
            in_another_process(path, "DELETE FROM t")


def test_a_writer_of_sqlite_is_waited_for(lite):
    path = lite(TWO_LINES)
    with closing(sqlite3.connect(path, check_same_thread=False)) as writer:
        writer.executescript("BEGIN EXCLUSIVE; INSERT INTO t VALUES (2, 'A')")
        threading.Timer(0.5, writer.commit).start()
        assert one(sqlminer.mine("t", source_db=path, **KEYS).run, "baskets") == 2


def test_others_may_work_once_the_rows_are_fetched(pg, lite, monkeypatch):
    path, write_model = lite(TWO_LINES), sqlminer.analyses.write_model
    pg.run(TWO_LINES)

    def work_meanwhile(*arguments, **more):
        in_another_process(path, "INSERT INTO t VALUES (1, 'A')")
        pg.run("SET lock_timeout = 100", "ALTER TABLE t ALTER b TYPE bigint")
        return write_model(*arguments, **more)

    monkeypatch.setattr(sqlminer.analyses, "write_model", work_meanwhile)
    for database in (path, pg.url):
        sqlminer.mine("t", source_db=database, **KEYS)
    assert pg.rows("SELECT DISTINCT pg_typeof(b)::text FROM t") == [("bigint",)]


def test_latin1_there_and_back(pg, pg_host):
    name = "l" + secrets.token_hex(4)
    pg.run(f"CREATE DATABASE {name} ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
    latin = Server(pg_host, name)
    latin.run(TWO_LINES, "UPDATE t SET i = 'caf' || chr(233) WHERE i = 'B'")
    model = sqlminer.mine("SELECT b, i AS é FROM t", source_db=latin.url, **KEYS | {"item": "é"})
    assert itemsets(model)["A", "café"] == 1
    model.export(latin.url)
    assert latin.rows("SELECT count(*) FROM mining.items JOIN t ON item = i") == [(2,)]


@pytest.mark.parametrize(
    "type", ["citext", "text COLLATE caseless", "TEXT COLLATE NOCASE", "TEXT COLLATE RTRIM"]
)
def test_two_spellings_of_one_value_are_not_counted_apart(pg, lite, type):
    other = "ann " if "RTRIM" in type else "Ann"
    script = f"""CREATE TABLE t (b int, i text, who {type});
        INSERT INTO t VALUES (1, 'A', 'ann'), (2, 'a', '{other}'), (3, 'A', 'bob')"""
    if type.isupper():
        database = lite(script)
    else:
        caseless = "provider = icu, locale = 'und-u-ks-level2', deterministic = false"
        pg.run("CREATE EXTENSION citext", f"CREATE COLLATION caseless ({caseless})", script)
        database = pg.url
    for role in ("basket", "item", "by", "customer"):
        for source in ("t", "SELECT * FROM t WHERE b < 3"):
            with pytest.raises(SqlminerError, match="column 'who' for one value"):
                sqlminer.mine(source, source_db=database, **KEYS | {role: "who"})
    for allowed in ({"label": "who"}, {"where": "who <> ''"}, {"basket": "who", "as_is": True}):
        assert one(sqlminer.mine("t", source_db=database, **KEYS | allowed).run, "baskets") == 3
    for source in (
        "SELECT trim(lower(who)) AS b, i FROM t",
        "SELECT who AS b, i FROM t WHERE b > 1",
    ):
        assert one(sqlminer.mine(source, source_db=database, **KEYS).run, "baskets") == 2


@pytest.mark.parametrize("flag", ["--source-db", "--out"])
@pytest.mark.parametrize(
    "address", ["postgresql://ann@127.0.0.1:hush@127.0.0.1/db", "md:shop?motherduck_token=hush"]
)
def test_a_secret_in_an_address_is_not_shown(flag, address):
    result = cli("mine", "t", flag, address, "--basket=b", "--item=i")
    assert (result.exit_code, "hush" in result.output) == (1, False)
