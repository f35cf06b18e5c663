"""Closed and maximal itemsets, itemsets by value, and fuzzy intervals."""

import random
from fractions import Fraction
from math import prod

import oracle
import pyarrow as pa
import pytest
from helpers import ORDERS, baskets, cli, every_row, itemsets, one, public, rules, spelt, totals
from hypothesis import given
from hypothesis import strategies as st
from planted import planted, supports

import sqlminer
from sqlminer import SqlminerError

constraints = st.sampled_from(
    [{}, {}, {"require": "A"}, {"exclude": "A"}, {"consequent": "A"}, {"max_size": 3}]
)


def allowed(found, constraint):
    if "max_size" in constraint:
        return {x: n for x, n in found.items() if len(x) <= constraint["max_size"]}
    return {
        x: n for x, n in found.items() if not constraint or ("A" in x) != ("exclude" in constraint)
    }


def condensed(found, keep):
    return {
        x: n
        for x, n in found.items()
        if not any(set(x) < set(y) and (keep == "maximal" or m == n) for y, m in found.items())
    }


@pytest.mark.parametrize("keep", ["closed", "maximal"])
@given(data=planted, support=supports, constraint=constraints)
def test_keep_equals_the_oracle(engine, keep, data, support, constraint):
    data[0].append("A")
    model = data.mine(min_support=support, keep=keep, engine=engine, **constraint)
    expected = condensed(allowed(oracle.frequent(data, support), constraint), keep)
    assert itemsets(model) == expected
    true = oracle.rules(expected, lambda _: data, 0.1, 0, 1)
    assert rules(model) == {
        rule: n for rule, n in true.items() if "consequent" not in constraint or rule[1] == ("A",)
    }
    assert {"findings", "key_rules", "closed_itemsets"}.isdisjoint(model.views)


@pytest.mark.parametrize("keep", ["closed", "maximal"])
def test_keep_by_group_and_under_top(keep):
    options = {"basket": "order_id", "item": "sku", "by": "store", "top": 200}
    every, in_sql, in_kernel = (
        sqlminer.mine(ORDERS, **options, **more)
        for more in ({}, {"keep": keep, "engine": "sql"}, {"keep": keep, "engine": "fpgrowth"})
    )
    assert every_row(in_sql) == every_row(in_kernel)
    assert every_row(in_sql)["itemsets"] == every_row(every)[f"{keep}_itemsets"]


def test_keep_answers_where_listing_all_is_refused():
    data = [list(range(size)) for size in range(1, 200)]
    with pytest.raises(SqlminerError, match="--keep closed"):
        sqlminer.mine(data, min_count=2)
    closed = sqlminer.mine(data, min_count=2, keep="closed", max_itemsets=198)
    assert itemsets(closed) == {tuple(range(size)): 200 - size for size in range(1, 199)}
    assert one(
        closed.rules.filter("size = 198 AND consequent = '197'"), "count, antecedent_count"
    ) == (2, 3)
    with pytest.raises(SqlminerError, match="would pass 197"):
        sqlminer.mine(data, min_count=2, keep="closed", max_itemsets=197)


@pytest.mark.parametrize(
    ("name", "count", "closed", "maximal"),
    [("retail", 18, 65_301, 25_580), ("mushroom", 20, 109_304, 21_396), ("connect", 27_023, 239_372, 6_213), ("chess", 1439, 705_110, 20_626)],
)  # fmt: skip
def test_keep_on_public_data(con, name, count, closed, maximal):
    options = {"layout": "baskets", "min_count": count, "max_consequent": 0}
    found = [
        len(sqlminer.mine(public(f"fimi/{name}.dat.gz"), con=con, keep=k, **options).itemsets)
        for k in ("closed", "maximal")
    ]
    assert found == [closed, maximal]


def test_itemsets_only(tmp_path):
    db = tmp_path / "shop.duckdb"
    options = ("--basket", "order_id", "--item", "sku", "--max-consequent", 0, "--by", "store")
    assert "itemset" in cli("mine", ORDERS, *options, "--out", db).stdout
    assert cli("show", "--db", db, "--format", "csv").stdout.startswith("group_id,store,itemset_id")
    for command in (["refresh"], ["export", "--to", tmp_path / "out"]):
        assert cli(*command, "--db", db).exit_code == 0
    assert "no view 'rules'" in cli("check", ORDERS, "--db", db).stderr
    assert "cannot be combined" in cli("mine", ORDERS, *options, "--negative").stderr


def valued(priced):
    rows = [
        (at, item, value)
        for at, basket in enumerate(priced)
        for item, value in basket or [(None, 0)]
    ]
    return pa.table(list(zip(*rows, strict=True)), ["b", "i", "v"])


def values(priced):
    return {
        x: sum(
            value
            for basket in priced
            if {*x} <= {i for i, _ in basket}
            for i, value in basket
            if i in x
        )
        for x in oracle.counts([[i for i, _ in basket] for basket in priced])
    }


def test_the_worked_values(engine):
    priced = [
        {"A": 5, "B": 1},
        {"A": 5, "B": 1, "C": 30},
        {"B": 1, "C": -4},
        {"A": 10, "B": 2},
        {"D": 19},
    ]
    model = sqlminer.mine(
        valued([b.items() for b in priced]),
        basket="b",
        item="i",
        value="v",
        min_value=24,
        engine=engine,
    )
    assert spelt(itemsets(model, "value")) == {"C": 26, "AB": 24, "AC": 35, "BC": 28, "ABC": 36}
    assert rules(model)[("B",), ("A",)] == (3, 4, 3, 5)
    assert "at value 24.00" in model.summary()


@given(
    data=planted,
    rank=st.integers(1, 30),
    constraint=constraints,
    top=st.booleans(),
    min_count=st.sampled_from([1, 3]),
)
def test_by_value_equals_the_oracle(engine, data, rank, constraint, top, min_count):
    data[0].append("A")
    rng = random.Random(data.seed)
    priced = [
        [(item, rng.choice([-3, 0, 0.25, 1, 2, 2, 40])) for item in basket] for basket in data
    ]
    worth, counts = values(priced), allowed(oracle.frequent(data, min_count=min_count), constraint)
    options = {"value": "v", "min_count": min_count, "engine": engine, **constraint}
    if top:
        model = data.mine(valued(priced), top=rank, rank_by="value", **options)
        expected = oracle.top(counts, worth, rank)
        expected = {x: n for x, n in expected.items() if worth[x] > 0}
    else:
        least = max(0.25, sorted(worth.values())[-min(rank, len(worth))])
        model = data.mine(valued(priced), min_value=least, **options)
        expected = {x: n for x, n in counts.items() if worth[x] >= least}
    assert itemsets(model, "count") == expected
    assert itemsets(model, "value") == {x: worth[x] for x in expected}


def test_the_top_by_value_is_not_swamped_by_large_baskets_or_their_returns():
    bought = [(f"x{n}", 100 + n) for n in range(60)]
    returned = [[(f"y{n}", sign * 900) for n in range(60)] for sign in (1, -1)]
    alone = [(f"z{n}", 500) for n in range(60)]
    rows = valued([bought, bought, *returned, alone])
    model = sqlminer.mine(
        rows, basket="b", item="i", value="v", rank_by="value", top=3, max_consequent=0
    )
    whole = 2 * sum(value for _, value in bought)
    assert sorted(itemsets(model, "value").values()) == [whole - 202, whole - 200, whole]
    assert "and count 2" in model.summary()


def test_nothing_is_found_by_a_value_of_nothing(engine):
    rows = valued(2 * [[("A", 5), ("B", 5)], [("C", 0), ("D", 0)]] + [[("A", float("inf"))]])
    model = sqlminer.mine(
        rows, basket="b", item="i", value="v", rank_by="value", top=2, engine=engine
    )
    assert spelt(itemsets(model, "value")) == {"A": 10, "B": 10, "AB": 20}
    assert "no number in 1 of the rows" in model.summary()


def test_constraints_may_leave_the_top_nothing(engine):
    options = {"require": "A", "consequent": "C", "keep": "closed", "engine": engine}
    assert itemsets(sqlminer.mine(baskets("2*AB C"), **options)) == {}


def test_by_value_in_groups_and_scripts(con):
    options = {
        "basket": "order_id",
        "item": "sku",
        "value": "quantity * price",
        "by": "store",
        "min_value": 150,
        "max_size": 3,
    }
    expected = every_row(sqlminer.mine(ORDERS, engine="fpgrowth", **options))
    assert every_row(sqlminer.mine(ORDERS, engine="sql", **options)) == expected
    con.execute(sqlminer.compile(str(ORDERS), **options))
    assert every_row(sqlminer.load(con)) == expected
    assert len(expected["itemsets"]) > 100


def test_by_value_on_online_retail():
    model = sqlminer.mine(
        public("retail/online_retail.csv.gz"), basket="InvoiceNo", item="StockCode", where="Quantity > 0 AND UnitPrice > 0",
        value="Quantity * UnitPrice", min_value=20_000, min_count=50, max_size=3,
    )  # fmt: skip
    assert totals(model) == (22_735, 1_755_353)


def test_the_worked_fuzzy_intervals(engine):
    table = pa.table({"age": [20.0, 30, 40, 50, 80], "car": ["no", "no", "yes", "yes", "yes"]})
    model = sqlminer.mine(
        table, layout="wide", fuzzy=True, bins=3, min_weighted_support=0.1, engine=engine
    )
    assert itemsets(model, "weighted_support") == pytest.approx({
        ("age~20",): 3 / 10, ("age~40",): 9 / 20, ("age~80",): 1 / 4, ("car=no",): 2 / 5, ("car=yes",): 3 / 5,
        ("age~20", "car=no"): 3 / 10, ("age~40", "car=no"): 1 / 10, ("age~40", "car=yes"): 7 / 20, ("age~80", "car=yes"): 1 / 4,
    })  # fmt: skip


@given(
    seed=st.integers(0, 999),
    bins=st.integers(2, 4),
    cut=st.sampled_from([0.02, 0.1]),
    min_count=st.integers(1, 4),
)
def test_fuzzy_equals_the_oracle(engine, seed, bins, cut, min_count):
    rng = random.Random(seed)
    columns = {
        name: [rng.choice([None, *range(-2, most)]) for _ in range(70)]
        for name, most in (("x", 3), ("y", 40), ("z", 9))
    }
    kinds, rows = [rng.choice("pq") for _ in range(70)], [{} for _ in range(70)]
    for name, cells in columns.items():
        numbers = sorted(cell for cell in cells if cell is not None)
        peaks = {numbers[j * (len(numbers) - 1) // (bins - 1)] for j in range(bins)}
        for row, cell in (
            (row, cell) for row, cell in zip(rows, cells, strict=True) if cell is not None
        ):
            low, high = max(p for p in peaks if p <= cell), min(p for p in peaks if p >= cell)
            row[f"{name}~{low}"] = Fraction(high - cell, high - low or 1)
            row[f"{name}~{high}"] = Fraction(cell - low, high - low) if low < high else 1
    rows = [row | {f"kind={kind}": 1} for row, kind in zip(rows, kinds, strict=True)]
    expected = {
        x: (n, float(support))
        for x, n in oracle.frequent(rows, min_count=min_count).items()
        if len({item[0] for item in x}) == len(x)
        and (support := Fraction(sum(prod(row.get(i, 0) for i in x) for row in rows), 70))
        >= oracle.exact(cut)
    }
    options = {"bins": bins, "min_weighted_support": cut, "min_count": min_count, "engine": engine}
    model = sqlminer.mine(pa.table(columns | {"kind": kinds}), layout="wide", fuzzy=True, **options)
    assert itemsets(model) == {x: n for x, (n, _) in expected.items()}
    assert itemsets(model, "weighted_support") == pytest.approx(
        {x: s for x, (_, s) in expected.items()}
    )


@pytest.mark.parametrize(
    "options",
    [{"keep": "closed", "negative": True}, {"keep": "closed", "item_weights": {}}, {"fuzzy": True}, {"rank_by": "value"}, {"min_value": 1}],
)  # fmt: skip
def test_other_combinations_are_refused_by_name(options):
    with pytest.raises(SqlminerError, match=next(iter(options)).replace("_", "-")):
        sqlminer.mine(baskets("AB"), **options)
