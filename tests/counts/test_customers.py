import random
from datetime import datetime, timedelta

import oracle
import pyarrow as pa
import pytest
from helpers import cli, one, public, rules
from hypothesis import given
from hypothesis import strategies as st
from planted import planted

import sqlminer
from sqlminer import SqlminerError
from sqlminer.analyses import next_purchases


def next_rules(model):
    rows = model.next_rules.project("item, partner, count, occasions, expected").fetchall()
    return {
        (a, b): (count, occasions, pytest.approx(expected))
        for a, b, count, occasions, expected in rows
    }


def buyers(data, most):
    rng = random.Random(data.seed)
    return [rng.choice([None, *range(most)]) for _ in data]


@given(data=planted, least=st.integers(1, 4))
def test_rules_count_their_customers(engine, data, least):
    who = buyers(data, 9)
    model = data.mine(
        data.table(c=who), customer="c", min_support=0.1, min_customers=least, engine=engine
    )
    every = {
        (a, c): (
            len(
                {
                    -1 - at if who[at] is None else who[at]
                    for at, b in enumerate(data)
                    if {*a, *c} <= {*b}
                }
            ),
        )
        for a, c in oracle.rules(oracle.frequent(data, 0.1), lambda _: data, 0.1, 0, 1)
    }
    assert rules(model, "customers") == {rule: n for rule, n in every.items() if n[0] >= least}
    assert "customers" in model.findings.columns


def test_a_basket_of_two_customers_is_refused():
    lines = pa.table({"b": [7, 7, 8, 8], "i": ["A", "B", "A", "B"], "c": ["x", "y", "x", None]})
    with pytest.raises(SqlminerError, match=r"same on all.*'7'\."):
        sqlminer.mine(lines, basket="b", item="i", customer="c")


def test_the_worked_next_purchases(con, tmp_path):
    source = """FROM (VALUES (1, 1, ['P']), (1, 5, ['I']), (1, 30, ['I']), (2, 2, ['P']), (2, 12, ['I', 'C']),
                (3, 3, ['C']), (3, 3, ['P']), (3, 40, ['C'])) t(c, t, i)"""
    options = "item = 'i', customer = 'c', time = 't', within = 10, min_count = 1"
    model = sqlminer.sql(con, f"CREATE MODEL m OPTIONS ({options}) AS {source}")
    assert next_rules(model) == {("P", "I"): (2, 3, 5 / 6), ("P", "C"): (1, 3, 1 / 2)}
    assert "2 next-purchase rules" in model.summary()
    assert tmp_path / "next_rules.parquet" in model.export(tmp_path)
    assert "--within needs --time" in cli("mine", "x", "--customer", "c", "--within", 3).stderr


@given(data=planted, most=st.sampled_from([1, 2, 9]), within=st.integers(1, 5), dated=st.booleans())
def test_next_purchases_equal_the_oracle(engine, data, most, within, dated):
    who = buyers(data, most)
    times = (
        [datetime(2024, 3, 1) + timedelta(hours=12 * t) for t in data.times]
        if dated
        else data.times
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(next_purchases, "_BATCH_PAIRS", 20 if data.sliced else 10**6)
        patch.setattr(
            next_purchases, "_MANY_JOINED", 0
        )  # the kernel then counts, unless SQL is asked for
        model = data.mine(
            data.table(c=who, t=times), customer="c", time="t", within=within / (1 + dated), min_count=2,
            min_confidence=0, max_size=2, engine=engine,
        )  # fmt: skip
    assert next_rules(model) == oracle.next_rules(data, who, data.times, within, 2)


def test_the_kernel_and_sql_agree_on_groups_and_customers_of_many_baskets(monkeypatch):
    monkeypatch.setattr(next_purchases, "_MANY_JOINED", 0)
    source = """SELECT range // 3 AS b, hash(range) % 15 AS i, b % 2 AS g, b % 7 AS c, b // 5 AS t
                FROM range(6000)"""
    options = {"basket": "b", "item": "i", "by": "g", "customer": "c", "time": "t", "within": 3}
    options |= {"min_count": 40, "max_size": 1, "min_confidence": 0}
    in_sql, in_kernel = (
        sqlminer.mine(source, engine=engine, **options).next_rules for engine in ("sql", "auto")
    )
    assert in_kernel.types == in_sql.types
    assert sorted(in_kernel.fetchall()) == sorted(in_sql.fetchall())
    assert len(in_sql) > 50
    with pytest.raises(SqlminerError, match="--within would give over 50 rules"):
        sqlminer.mine(source, max_itemsets=50, **options)


def test_online_retail():
    model = sqlminer.mine(
        public("retail/online_retail.csv.gz"), basket="InvoiceNo", item="StockCode", where="Quantity > 0 AND UnitPrice > 0",
        customer="CustomerID", time="InvoiceDate", within=30, min_count=50, min_confidence=0, max_size=1,
    )  # fmt: skip
    assert one(model.next_rules.aggregate("count(*) n, sum(count) s"), "n, s") == (3478, 245_293)


@pytest.mark.parametrize(("later", "found"), [("10:30+01", 1), ("11:30+01", 0)])
def test_a_day_has_24_hours_when_the_clocks_change(later, found):
    times = ["2025-10-25 12:00+02", f"2025-10-26 {later}", "2025-12-01 12:00+01"]
    rows = " UNION ".join(
        f"SELECT {at} AS b, 'a' AS c, TIMESTAMPTZ '{time.replace('+', ':00+')}' AS t"
        for at, time in enumerate(times)
    )
    model = sqlminer.mine(
        f"SELECT *, b AS i FROM ({rows})", basket="b", item="i", customer="c", time="t", within=1, min_count=1,
        time_zone="Europe/Berlin",
    )  # fmt: skip
    assert len(model.next_rules) == found
