"""A model is stored whole or not at all, and opens anywhere."""

import gzip
import os
import signal
import subprocess
import sys
from functools import partial

import duckdb
import pytest
from helpers import ORDERS, ROOT, baskets, itemsets, rules

import sqlminer
from sqlminer import SqlminerError
from sqlminer.db.duck import DuckDB, SchemaPublisher
from sqlminer.db.values import Table

FIRST, SECOND = baskets("2*AB A"), baskets("3*XYZ")


def objects(con):
    query = "SELECT table_catalog, table_schema, table_name FROM information_schema.tables"
    return sorted(con.sql(query).fetchall())


def settings(con):
    return con.sql("SELECT name, value FROM duckdb_settings() ORDER BY name").fetchall()


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failed_run_leaves_the_model_before_it(con, monkeypatch, failure):
    expected = rules(sqlminer.mine(FIRST, con=con))
    before = objects(con), settings(con)
    publish = SchemaPublisher.__call__

    def fail_late(self, kind, name, *rest, **more):
        if name == "pairs":
            raise failure
        return publish(self, kind, name, *rest, **more)

    monkeypatch.setattr(SchemaPublisher, "__call__", fail_late)
    with pytest.raises(failure):
        sqlminer.mine(SECOND, con=con, threads=1, memory_limit="1GB")
    assert (objects(con), settings(con)) == before
    assert rules(sqlminer.load(con)) == expected


def test_a_killed_run_leaves_the_model_before_it(tmp_path):
    file = tmp_path / "shop.duckdb"
    with sqlminer.mine(FIRST, out=file) as model:
        expected = rules(model), objects(model.con)
    script = f"""
import os, sqlminer
from sqlminer.analyses import rules
rules.splits = lambda *_: os.kill(os.getpid(), 9)
sqlminer.mine({SECOND}, out={str(file)!r})"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    with sqlminer.load(file) as model:
        assert (rules(model), objects(model.con)) == expected


@pytest.mark.parametrize("limit", [None, "1900MB"])
def test_the_connection_is_left_as_found(engine, limit):
    con = duckdb.connect(config={"memory_limit": limit} if limit else {})
    con.execute("SET threads = 3; CREATE TEMP TABLE lines AS SELECT 1 AS mine")
    before = settings(con)
    sqlminer.mine(FIRST, con=con, threads=1, memory_limit="1GB", engine=engine)
    assert settings(con) == before
    assert [name for *_, name in objects(con) if _[1] != "mining"] == ["lines"]


def test_users_objects_are_never_replaced(con):
    con.execute("CREATE SCHEMA mining; CREATE TABLE mining.notes AS SELECT 1")
    sqlminer.mine(FIRST, con=con)
    assert ("X",) in itemsets(sqlminer.mine(SECOND, con=con))
    con.execute("CREATE OR REPLACE VIEW mining.Rules AS SELECT 2")
    with pytest.raises(SqlminerError, match="did not make"):
        sqlminer.mine(FIRST, con=con)
    assert con.sql("FROM mining.notes, mining.rules").fetchall() == [(1, 2)]


@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK"])
def test_joins_the_callers_transaction(con, engine, ending):
    con.execute("BEGIN; CREATE TABLE t AS SELECT 1 AS b, unnest(['A', 'B']) AS i")
    with pytest.raises(SqlminerError):
        sqlminer.mine("t", con=con, basket="b", item="i", where="nope")
    with pytest.raises(SqlminerError):
        sqlminer.mine("SELECT nope", con=con, basket="b", item="i")
    assert (
        len(itemsets(sqlminer.mine("t", con=con, basket="b", item="i", min_count=1, engine=engine)))
        == 3
    )
    con.execute(ending)
    assert {schema for _, schema, _ in objects(con)} == (
        {"main", "mining"} if ending == "COMMIT" else set()
    )


def test_out_leaves_the_source_database_untouched(tmp_path):
    source, out = tmp_path / "shop.duckdb", tmp_path / "rules.duckdb"
    with duckdb.connect(source) as con:
        con.execute("CREATE TABLE t AS SELECT 1 AS b, unnest(['A', 'B']) AS i")
    content = source.read_bytes()
    options = {"basket": "b", "item": "i", "min_count": 1, "out": out}
    with sqlminer.mine("SELECT * FROM t", db=source, **options) as model:
        assert len(itemsets(model)) == 3
    with duckdb.connect(source, read_only=True) as con:
        with sqlminer.mine("t", con=con, max_size=1, **options) as model:
            assert len(itemsets(model)) == 2
        with pytest.raises(SqlminerError, match="read-only"):
            sqlminer.mine("t", con=con, basket="b", item="i")
    assert source.read_bytes() == content


def test_a_failed_run_leaves_no_new_file(tmp_path):
    with pytest.raises(SqlminerError):
        sqlminer.mine("missing.csv", out=tmp_path / "new.duckdb")
    assert list(tmp_path.iterdir()) == []


def test_a_locked_database_is_named(tmp_path):
    file = tmp_path / "shop.duckdb"
    sqlminer.mine(FIRST, out=file).close()
    script = f"import duckdb; c = duckdb.connect({str(file)!r}, read_only=True); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1) as dashboard:
        dashboard.stdout.readline()
        with pytest.raises(SqlminerError, match=r"locked by another program.*--out"):
            sqlminer.mine(SECOND, db=file)
        dashboard.communicate(b"\n")


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    file = tmp_path / "shop.duckdb"
    with sqlminer.mine(FIRST, out=file) as model:
        expected = rules(model)
    script = f"""
import resource, sqlminer
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
sqlminer.mine([range(14)] * 2, min_count=2, engine="sql", out={str(file)!r})"""
    result = subprocess.run([sys.executable, "-Bc", script], capture_output=True, text=True)
    assert "SqlminerError: The disk is full" in result.stderr
    with sqlminer.load(file) as model:
        assert rules(model) == expected


@pytest.mark.parametrize("name", ["made", "mining"])
@pytest.mark.parametrize("grouped", [False, True])
def test_opens_renamed_read_only_and_attached_without_sqlminer(tmp_path, name, grouped):
    """CI points SQLMINER_OLD_PYTHON at DuckDB 1.4."""
    stores = {"basket": "order_id", "item": "sku", "by": "store", "min_support": 0.03}
    source, options = (ORDERS, stores) if grouped else (SECOND, {"max_consequent": 2})
    with sqlminer.mine(source, out=tmp_path / f"{name}.duckdb", **options) as model:
        expected = {view: len(model.view(view).fetchall()) for view in model.views}
    file = (tmp_path / f"{name}.duckdb").rename(tmp_path / "moved.duckdb")
    script = f"""
import duckdb
def read(con, prefix):
    assert {{v: len(con.sql(f"FROM {{prefix}}.{{v}}").fetchall()) for v in {list(expected)}}} == {expected}
with duckdb.connect({str(file)!r}, read_only=True) as con:
    read(con, "mining")
con = duckdb.connect()
con.execute("CREATE SCHEMA mining; CREATE TABLE mining._itemsets (x INT)")
con.execute("ATTACH '{file}' AS other (READ_ONLY)")
read(con, "other.mining")"""
    subprocess.run(
        [os.environ.get("SQLMINER_OLD_PYTHON", sys.executable), "-c", script], check=True
    )


def test_every_column_has_a_comment_and_a_bi_type(con):
    sqlminer.mine(FIRST, con=con)
    columns = con.sql("""
        SELECT table_name, column_name, comment, data_type FROM duckdb_columns()
        WHERE schema_name = 'mining' AND NOT starts_with(table_name, '_')""").fetchall()
    assert [column for column in columns if not column[2]] == []
    types = {"BIGINT", "DOUBLE", "VARCHAR", "VARCHAR[]", "BOOLEAN", "TIMESTAMP"}
    assert [column for column in columns if column[3] not in types] == []


def test_load_says_where_models_are(con):
    sqlminer.mine(FIRST, con=con, into="spring")
    with pytest.raises(SqlminerError, match="models in 'spring'"):
        sqlminer.load(con)
    con.execute("UPDATE spring._run SET format_version = 99")
    with pytest.raises(SqlminerError, match="newer format"):
        sqlminer.load(con, "spring")


def test_materialize_stores_the_same_rules_as_tables(con):
    expected = rules(sqlminer.mine(SECOND, con=con))
    assert rules(sqlminer.mine(SECOND, con=con, materialize=True)) == expected
    assert ("rules",) in con.sql("SELECT table_name FROM duckdb_tables()").fetchall()
    assert rules(sqlminer.mine(SECOND, con=con)) == expected


@pytest.mark.parametrize("rows", [10, 300_000])
def test_a_shared_key_is_noticed(con, rows):
    con.execute(f"CREATE TABLE t AS SELECT range AS key FROM range({rows})")
    checking = partial(DuckDB(con).checking_keys, Table(("t",), rows), "shared")
    with checking():
        con.execute("INSERT INTO t VALUES (7)")
    with pytest.raises(SqlminerError, match="shared"), checking():
        pass


def test_a_model_of_format_1_still_opens_whole(tmp_path):
    """The file holds 2*ABC AB C, mined at count 1 by the release that wrote format 1."""
    file = tmp_path / "old.duckdb"
    file.write_bytes(
        gzip.decompress((ROOT / "fixtures" / "format1" / "tiny.duckdb.gz").read_bytes())
    )
    now = sqlminer.mine(baskets("2*ABC AB C"), min_count=1)
    with sqlminer.load(file) as old:
        assert old.run.project("format_version").fetchall() == [(1,)]
        for view in set(old.views) - {"run"}:
            columns = ", ".join(f'"{column}"' for column in old.view(view).columns)
            assert sorted(old.view(view).fetchall()) == sorted(
                now.view(view).project(columns).fetchall()
            )
        assert old.summary() == now.summary()
        assert old.recommend("A").fetchall() == now.recommend("A").fetchall()
