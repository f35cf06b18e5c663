"""What only the kernel has, and the choice between engines. test_mining.py runs both engines."""

import logging
import os
import random
import signal
import subprocess
import sys

import oracle
import pytest
from helpers import itemsets, one
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlminer
from sqlminer import SqlminerError, search
from sqlminer.db.duck import DuckDB
from sqlminer.search.fpgrowth import engine as kernel_engine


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


def test_full_arrays_are_grown_and_results_handed_over_in_waves(monkeypatch):
    data = random_baskets(1, 300, 15, 0.7)
    expected = itemsets(sqlminer.mine(data, min_count=2, engine="sql"))
    monkeypatch.setattr(kernel_engine, "_FIRST_ROOM", 3)
    monkeypatch.setattr(kernel_engine, "_PIECE_ITEMSETS", 100)
    hand_over = kernel_engine._Run.hand_over

    def with_little_memory(self, *arguments, **more):
        self.memory = 200_000
        parts = list(hand_over(self, *arguments, **more))
        assert len(parts) > 1
        return parts

    monkeypatch.setattr(kernel_engine._Run, "hand_over", with_little_memory)
    assert itemsets(sqlminer.mine(data, min_count=2, engine="fpgrowth", threads=3)) == expected


@pytest.mark.checkout
def test_stays_inside_its_arrays_and_compiles_without_a_cache():
    """Every index is checked, with arrays that start too small, where no cache can be written."""
    script = f"""
from numba.core import caching
caching.CacheImpl._locator_classes = []
import sqlminer
from sqlminer.search.fpgrowth import engine
engine._FIRST_ROOM = 1
data = {random_baskets(2, 400, 70, 0.12)}
found = [sorted(sqlminer.mine(data, min_count=12, engine=e).itemsets.fetchall()) for e in ("sql", "fpgrowth")]
assert found[0] == found[1] and len(found[0]) > 1000"""
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    result = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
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

    monkeypatch.setattr(search, "_MANY_WORDS", 1)
    (engine, reason), found = chosen(100)
    assert (engine, found) == ("fpgrowth", sparse)
    assert "dense in places" in reason

    monkeypatch.setattr(kernel_engine, "_NODE_BYTES", 10**9)
    (engine, reason), found = chosen(10)
    assert (engine, found) == ("sql", expected)
    with pytest.raises(SqlminerError, match="--engine sql"):
        sqlminer.mine([["A", "B"]], con=con, min_count=1, engine="fpgrowth")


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
