"""What only the kernel has, and the choice between engines. test_mining.py runs both engines."""

import logging
import random
import signal
import subprocess
import sys
from unittest import mock

import oracle
import pyarrow as pa
import pytest
from helpers import ENGINES, ORDERS, every_row, itemsets, one
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlminer
from sqlminer import SqlminerError
from sqlminer.counts import counter as counting
from sqlminer.db.duck import DuckDB
from sqlminer.encode import choice, flat
from sqlminer.kernel import expand, resources, tally, waves, workers
from sqlminer.search import apriori


def random_baskets(seed, baskets, items, density):
    rng = random.Random(seed)
    chances = [rng.random() ** (1 / density - 1) for _ in range(items)]
    return [[i for i, p in enumerate(chances) if rng.random() < p] for _ in range(baskets)]


@settings(max_examples=10)
@given(seed=st.integers(0, 999), max_size=st.none() | st.integers(2, 5))
def test_trees_and_bitmaps_agree_with_sql_and_oracle(seed, max_size):
    data = random_baskets(seed, 600, 12, 0.5)
    expected = oracle.frequent(data, min_count=9, max_size=max_size)
    for engine in ("sql", "fpgrowth"):
        assert (
            itemsets(sqlminer.mine(data, min_count=9, max_size=max_size, engine=engine)) == expected
        )


@pytest.mark.parametrize(
    ("size", "items", "density", "count"), [(20000, 18, 0.85, 9000), (4000, 400, 0.012, 3)]
)
@pytest.mark.parametrize("weighted", [False, True])
def test_data_that_calls_for_a_tree(con, size, items, density, count, weighted):
    """Many dense paths, or short ones over many items."""
    rng, data = random.Random(5), random_baskets(4, size, items, density)
    rows = {"items": [[-1, *b] if rng.random() < 0.9 else b for b in data]}
    rows = pa.table(rows | {"w": [rng.choice([0, 1, 2.5]) for _ in data]})
    options = {"item": "items", "min_count": count, "max_size": 5}
    options |= {"basket_weight": "w"} if weighted else {}
    in_sql, in_kernel = (
        sorted(sqlminer.mine(rows, con=con, engine=e, **options).itemsets.fetchall())
        for e in ENGINES
    )
    assert in_sql == in_kernel
    assert len(in_sql) > 1000


CRAMPED = {
    "plain": {"min_count": 4},
    "top": {"top": 300},
    "lifespans": {"time": "ordered_at", "lifespan": True, "min_support": 0.004, "period": "month"},
    "groups": {"by": "store", "min_count": 3, "value": "price", "basket_weight": "order_id"},
}


@pytest.mark.parametrize("kind", CRAMPED)
def test_with_little_memory_it_spills_and_works_in_waves(kind, monkeypatch):
    source = f"SELECT *, len(product) * 0.37 AS price FROM (SELECT order_id, sku, product, ordered_at, order_id % 3 AS store FROM '{ORDERS}')"
    options = {"basket": "order_id", "item": "sku", **CRAMPED[kind]}
    expected = every_row(sqlminer.mine(source, engine="sql", **options))
    monkeypatch.setattr(flat, "Resources", lambda *_: resources.Resources(100_000, 3))
    monkeypatch.setattr(workers, "_FIRST_ROOM", 3)
    monkeypatch.setattr(workers, "_BYTES_PER_ROOM", 1)
    monkeypatch.setattr(expand, "_PIECE_ITEMSETS", 50)
    monkeypatch.setattr(tally, "_ROOM", 40)
    with (
        mock.patch.object(
            waves.Layout, "wave", autospec=True, side_effect=waves.Layout.wave
        ) as wave,
        mock.patch.object(resources.pickle, "dump", wraps=resources.pickle.dump) as spill,
    ):
        assert every_row(sqlminer.mine(source, engine="fpgrowth", **options)) == expected
    assert wave.call_count > 2
    assert spill.call_count > 2


@pytest.mark.parametrize(
    "key",
    ["b::TINYINT", "b * 10000000000000", "b::UBIGINT", "b::HUGEINT", "b / 4", "'o' || b", "md5(b::TEXT)::UUID",
     "DATE '2020-01-01' + b::INT", "{'s': b % 3, 'r': b // 3}", "(if(i % 2, 'O', 'o') || b) COLLATE NOCASE"],
)  # fmt: skip
def test_keys_of_any_type(con, key):
    data = random_baskets(6, 100, 8, 0.5)
    rows = [(b, i) for b, basket in enumerate(data) for i in [*basket, *basket[:1]] or [None]]
    random.Random(0).shuffle(rows)
    con.register("given", pa.table(list(zip(*rows, strict=True)), ["b", "i"]))
    con.execute(f"CREATE TABLE lines AS SELECT {key} AS b, i FROM given")
    if "COLLATE" in key:  # DuckDB 1 does not copy a collation
        con.execute("ALTER TABLE lines ALTER b TYPE VARCHAR COLLATE NOCASE")
    model = sqlminer.mine("lines", con=con, basket="b", item="i", min_count=5, engine="fpgrowth")
    assert itemsets(model) == oracle.frequent(data, min_count=5)
    assert one(model.run, "baskets, rows_read") == (100, len(rows))


@pytest.mark.parametrize("price", ["0.07", "1234567890.12", "1234567890.12345", "-3e15"])
def test_values_are_exact_however_large(con, price):
    source = (
        f"SELECT range // 3 AS b, range % 5 AS i, {price} * (1 + range % 2) AS v FROM range(600)"
    )
    in_sql, in_kernel = (
        every_row(
            sqlminer.mine(source, con=con, basket="b", item="i", value="v", min_count=2, engine=e)
        )
        for e in ENGINES
    )
    assert in_sql == in_kernel
    assert in_sql["rules"]


def test_compiles_where_no_cache_can_be_written():
    script = """
from numba.core import caching
caching.CacheImpl._locator_classes = []
import numpy
from sqlminer.kernel import flat
assert flat.numbered(numpy.array([7, 9, 7]))[0].tolist() == [0, 1, 0]"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("Compiling the FP-Growth kernel") == 1


def test_auto_chooses_by_the_data(con, monkeypatch):
    def chosen(items):
        source = f"SELECT range // 6 AS b, hash(range) % {items} AS i FROM range(90000)"
        model = sqlminer.mine(source, con=con, basket="b", item="i", min_count=20)
        return one(model.run, "engine, engine_reason"), itemsets(model)

    (engine, reason), expected = chosen(10)
    assert (engine, reason[:17]) == ("fpgrowth", "the data is dense")
    (engine, reason), sparse = chosen(100)
    assert (engine, reason[:18]) == ("sql", "the data is sparse")

    for module, limit, cause in [
        (choice, "_MANY_ROWS", "the data is large"),
        (choice, "HEAVY_PAIRS", "the baskets hold many pairs"),
        (apriori, "MANY_PAIRS", "pairs in the baskets"),
        (apriori, "_WORDS_PER_ROW", "at level 3"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(apriori, "_MANY_WORDS", 1 if limit == "_WORDS_PER_ROW" else 10**9)
            patch.setattr(module, limit, 0)
            (engine, reason), found = chosen(100)
        assert (engine, found) == ("fpgrowth", sparse)
        assert cause in reason

    monkeypatch.setattr(workers, "_BYTES_PER_ROOM", 10**12)
    (engine, reason), found = chosen(10)
    assert (engine, found) == ("sql", expected)
    with pytest.raises(SqlminerError, match="--engine sql"):
        sqlminer.mine([["A", "B"]], con=con, min_count=1, engine="fpgrowth")


@pytest.mark.parametrize(
    "more",
    [
        {"by": "store", "value": "price * quantity", "customer": "quantity", "period": "month"},
        {"lifespan": True, "require": "P01", "value": "price"},
        {"basket_weight": "order_id", "max_consequent": 2, "value": "price", "period": "week"},
    ],
    ids=["groups", "lifespans", "weights"],
)
def test_auto_hands_a_heavy_count_to_the_kernel(monkeypatch, more):
    source = f"SELECT * REPLACE (order_id % 40 AS quantity) FROM '{ORDERS}'"
    options = {
        "basket": "order_id",
        "item": "sku",
        "time": "ordered_at",
        "min_support": 0.01,
        **more,
    }
    with mock.patch.object(flat, "add", wraps=flat.add) as handed:
        expected = every_row(sqlminer.mine(source, **options))
        assert not handed.called
        monkeypatch.setattr(counting, "_HEAVY", 0)
        model = sqlminer.mine(source, **options)
    assert handed.call_count == 1
    assert (one(model.run, "engine"), every_row(model)) == ("sql", expected)


def test_sparse_data_does_not_import_numba():
    script = (
        "import sqlminer, sys; sqlminer.mine([[1]], min_count=1); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(("engine", "cue"), [("sql", "Level 4"), ("fpgrowth", "searching")])
def test_ctrl_c_stops_a_long_search_and_leaves_nothing(con, caplog, engine, cue):
    class Interrupter(logging.Handler):
        def emit(self, record):
            if cue in record.getMessage():
                signal.setitimer(signal.ITIMER_REAL, 0.2)

    source = "SELECT range // 90 AS b, hash(range) % 60 AS i FROM range(2000000)"
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    logging.getLogger("sqlminer").addHandler(handler := Interrupter())
    try:
        with caplog.at_level(logging.INFO), pytest.raises(KeyboardInterrupt):
            options = {"min_count": 500, "max_itemsets": 10**9, "engine": engine}
            sqlminer.mine(source, con=con, basket="b", item="i", **options)
    finally:
        logging.getLogger("sqlminer").removeHandler(handler)
        signal.signal(signal.SIGALRM, before)
    assert con.sql("FROM information_schema.tables").fetchall() == []


def test_pairs_too_many_to_store_are_made_twice(monkeypatch):
    monkeypatch.setattr(DuckDB, "has_room", lambda self, size: False)
    data = random_baskets(3, 200, 10, 0.4)
    assert itemsets(sqlminer.mine(data, min_count=3, engine="sql")) == oracle.frequent(
        data, min_count=3
    )


def test_pairs_are_sifted_in_buckets(monkeypatch):
    monkeypatch.setattr(apriori, "_BUCKETS", 64)
    data = random_baskets(7, 300, 60, 0.06)
    found = itemsets(sqlminer.mine(data, min_count=12, max_size=3, engine="sql"))
    assert found == oracle.frequent(data, min_count=12, max_size=3)
