"""Input that would take too long is refused, and input below the limits is answered."""

import duckdb
import pytest
from helpers import one, rules

import sqlminer
from sqlminer import SqlminerError
from sqlminer.counts import long_baskets
from sqlminer.options import Options
from sqlminer.search import in_kernel, top

COLUMNS = {"basket": "b", "item": "i"}
NEXT = {"customer": "c", "time": "t", "within": 5}


def with_long_basket(items, times=1):
    """Basket 777 has the items from 0 on, each on some lines. 100 others have two of the first four."""
    return f"""SELECT *, b % 2 AS g, 1 AS c, b % 50 AS t FROM (
        SELECT range // 2 AS b, range % 4 AS i FROM range(200)
        UNION ALL SELECT 777, range % {items} FROM range({items * times}))"""


@pytest.mark.parametrize(
    ("run", "options", "asker"),
    [
        (sqlminer.mine, {"partners": 100, "engine": "sql"}, "--partners"),
        (sqlminer.mine, {"partners": 100, "engine": "fpgrowth"}, "--partners"),
        (sqlminer.mine, {"partners": 100, "by": "g"}, "--partners"),
        (sqlminer.evaluate, {}, "evaluate"),
        (sqlminer.mine, {"min_count": 1, "engine": "sql", "by": "g"}, "The SQL engine"),
        (sqlminer.mine, {"min_count": 1, "max_size": 1, **NEXT}, "--within"),
    ],
)
def test_a_step_that_lists_pairs_names_the_basket_that_is_too_long(run, options, asker):
    with pytest.raises(SqlminerError, match=f"{asker} pairs at most 5,000 items.*: '777'\\."):
        run(with_long_basket(12_000), **COLUMNS, **options)


def test_a_long_basket_of_rare_items_is_mined(engine):
    model = sqlminer.mine(with_long_basket(30_000), min_count=5, engine=engine, **COLUMNS, **NEXT)
    assert rules(model, "count")[(0,), (1,)] == (51,)
    # Its items follow the six baskets of 0 and 1 before it; a partner need not be frequent.
    assert len(model.next_rules) == 4 * 4 + 2 * 29_996


@pytest.mark.parametrize("compiled", [False, True])
def test_the_limit_is_on_distinct_items_and_holds_in_scripts(con, monkeypatch, compiled):
    def mine(source):
        options = {"partners": 3, "max_size": 2, **COLUMNS}
        if not compiled:
            return sqlminer.mine(source, **options)
        con.execute(sqlminer.compile(source, **options))
        return sqlminer.load(con)

    monkeypatch.setattr(long_baskets, "MOST_ITEMS", 20)
    assert len(mine(with_long_basket(20, times=2) + " UNION ALL SELECT 1, 99, 1, 1, 1").partners)
    with pytest.raises((SqlminerError, duckdb.Error), match=r"at most 20 items.*777"):
        mine(with_long_basket(21))


@pytest.mark.parametrize(("size", "most", "splits"), [(29, 2, 435), (70, 2, 2485), (30, 3, 4525)])
def test_a_long_closed_itemset_has_only_the_splits_that_were_asked_for(size, most, splits):
    model = sqlminer.mine([range(size)] * 2, min_count=2, keep="closed", max_consequent=most)
    found = rules(model, "count, confidence")
    assert len(found) == splits
    assert set(found.values()) == {(2, 1)}
    assert {tuple(sorted(a + c)) for a, c in found} == {tuple(range(size))}


def test_too_many_splits_are_refused_with_their_number():
    with pytest.raises(SqlminerError, match="some 36519555 rules"):
        sqlminer.mine([range(29)] * 2, min_count=2, keep="closed", max_consequent=10)


def test_a_search_by_value_gives_up_on_dense_data(engine, monkeypatch):
    for module, lines in ((in_kernel, 10_000_000), (top, 500_000)):
        monkeypatch.setattr(module, "_LINES_PER_ITEMSET", lines / Options.max_itemsets)
    source = """SELECT range // 30 AS b, range % 30 AS i, 1 + range % 7 AS v
                FROM range(3000) WHERE hash(range) % 10 > 0"""
    options = {"value": "v", "top": 100, "rank_by": "value", "engine": engine, **COLUMNS}
    with pytest.raises(SqlminerError, match=r"too many could reach this value.*--max-size"):
        sqlminer.mine(source, **options)
    assert len(sqlminer.mine(source, max_size=3, **options).itemsets) >= 100


def test_rule_measures_spill(tmp_path):
    path = tmp_path / "model.duckdb"
    sqlminer.mine([range(15)] * 2 + [[0]], min_count=2, out=path).close()
    with duckdb.connect(path, config={"memory_limit": "150MB", "threads": 2}) as con:
        measures = con.sql(
            "SELECT count(*) n, count_if(NOT is_redundant) k FROM mining.rule_measures"
        )
        # Any item but 0 makes all others certain, so only the rules between two items are needed.
        assert one(measures, "n, k") == (15 * 2**14 - 15, 15 * 14)
