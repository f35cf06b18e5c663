"""No setting changes a result, and a run changes no setting of anyone else's."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pyarrow as pa
import pytest
from helpers import baskets, every_row

import sqlminer
from sqlminer import SqlminerError

ODD = """SET integer_division = true; SET default_order = 'desc'; SET default_null_order = 'nulls_first';
SET default_collation = 'nocase'; SET ieee_floating_point_ops = false; SET Calendar = 'buddhist';
SET TimeZone = 'Asia/Tokyo'; SET arrow_large_buffer_size = true; SET preserve_identifier_case = false"""
DATA = baskets("9*aAB 4*aBc 4*ABC 3*aC 3*Ab 2*bc 2*ABc 9*Z")
LINES = pa.Table.from_pylist(
    [
        {"b": b, "i": i, "t": f"2024-0{1 + b % 3}-01", "store": "xX"[b % 2], "cents": 7 + b}
        for b, items in enumerate(DATA)
        for i in items
    ]
)
KEYS = {"basket": "b", "item": "i", "min_support": 0.08, "max_size": 3, "value": "cents / 2"}


def settings(con):
    return con.sql("SELECT name, value FROM duckdb_settings()").fetchall()


@pytest.mark.parametrize(
    "options",
    [
        {"by": "store", "time": "t", "period": "month", "indirect_norm": "max", "negative": True},
        {"time": "t", "lifespan": True, "max_consequent": 2, "engine": "fpgrowth"},
    ],
)
def test_the_miners_and_the_readers_settings_change_nothing(con, options):
    expected = every_row(usual := sqlminer.mine(LINES, **KEYS, **options))
    con.execute(ODD)
    before = settings(con)
    model = sqlminer.mine(LINES, con=con, **KEYS, **options)
    assert every_row(model) == expected
    group = {"group": "x"} if "by" in options else {}
    assert (
        model.recommend("a", **group).fetchall() == usual.recommend("a", **group).fetchall() != []
    )
    assert model.summary() == usual.summary()
    assert settings(con) == before


def test_nor_do_those_of_a_scripts_client(con):
    con.from_arrow(LINES).create("lines")
    expected = every_row(sqlminer.mine(LINES, **KEYS))
    con.execute(ODD)
    before = settings(con)
    for statement in sqlminer.compile("lines", **KEYS).split(";\n"):  # as DuckDB's own shell does
        con.execute(statement)
    assert every_row(sqlminer.load(con)) == expected
    assert settings(con) == before


@pytest.mark.skipif(not duckdb.__version__.startswith("1."), reason="DuckDB 2 parses as it goes")
def test_a_script_that_was_parsed_with_integer_division_stops(con):
    con.from_arrow(LINES).create("lines")
    con.execute("SET integer_division = true")
    with pytest.raises(duckdb.Error, match="integer_division"):
        con.execute(sqlminer.compile("lines", **KEYS))


def test_a_locked_configuration_works_or_is_refused(con):
    con.execute("SET lock_configuration = true")
    assert len(sqlminer.mine(DATA, con=con).rules) > 0
    with (
        duckdb.connect(config={"integer_division": True, "lock_configuration": True}) as odd,
        pytest.raises(SqlminerError, match="integer_division"),
    ):
        sqlminer.mine(DATA, con=odd)


@contextmanager
def in_mid_run(caplog, action):
    class Listener(logging.Handler):
        def handle(self, record):
            if record.getMessage() == "Counting items":
                action()

    logging.getLogger("sqlminer").addHandler(listener := Listener())
    with caplog.at_level(logging.INFO):
        yield
    logging.getLogger("sqlminer").removeHandler(listener)


def test_another_cursor_keeps_its_settings_during_a_run(con, caplog):
    other, seen = con.cursor(), []
    con.execute("SET integer_division = true")
    with in_mid_run(caplog, lambda: seen.append(settings(other))):
        sqlminer.mine(DATA, con=con)
    assert seen == [settings(other)]


def test_limits_are_restored_when_the_last_of_two_runs_ends(con, caplog):
    before, both, first_ended, seen = settings(con), threading.Barrier(2), threading.Event(), []
    elsewhere, second = duckdb.connect(), []

    def meet():
        if threading.current_thread().name.endswith("_0"):
            second.append(pool.submit(run, "second", threads=5, memory_limit="2GB"))
            both.wait(20)
        elif threading.current_thread().name.endswith("_1"):
            both.wait(20)
            first_ended.wait(20)
            seen.append(con.cursor().execute("SELECT current_setting('threads')").fetchall())

    def run(name, **limits):
        sqlminer.mine(DATA, con=con.cursor(), into=name, **limits)

    with in_mid_run(caplog, meet), ThreadPoolExecutor(2) as pool:
        pool.submit(run, "first", threads=3, memory_limit="1GB").result()
        untouched = settings(elsewhere)
        sqlminer.mine(DATA, con=elsewhere, threads=5)
        assert settings(elsewhere) == untouched
        first_ended.set()
    second[0].result()
    assert seen == [[(5,)]]
    assert settings(con) == before
