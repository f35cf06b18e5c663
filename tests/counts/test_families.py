"""Open runs, and what is built on their findings: families, bundles and substitutes."""

import random
from datetime import date

import duckdb
import oracle
import pyarrow as pa
import pytest
from helpers import ORDERS, ROOT, baskets, cli, every_row, itemsets, one, public, rules, spelt
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import sqlminer
from sqlminer import SqlminerError
from sqlminer.analyses import findings
from sqlminer.counts import all_pairs
from sqlminer.db.duck import DuckDB

WORKED = baskets("30*GTL 10*GT 20*PS 60*MBE 60*MEC 60*BEC 60*MBC 150*MB")


def shop(seed):
    """Common items at random, and rare sets of two to four that go together."""
    rng = random.Random(seed)
    sets = [rng.sample(range(10, 34), rng.randint(2, 4)) for _ in range(9)]
    data = [
        rng.choices(range(10), k=rng.choice([0, 1, 2, 3, 7]))
        + [i for i in rng.choices([*sets, []], [*range(1, 10), 60])[0] if rng.random() < 0.85]
        for _ in range(700)
    ]
    months = [rng.choice([None, 1, 2, 2]) for _ in data]
    return data, months, [rng.choice([None, rng.randrange(150)]) for _ in data]


def as_table(data, months, customers, **more):
    days = [month and date(2024, month, 1) for month in months]
    rows = [(at, item) for at, basket in enumerate(data) for item in basket or [None]]
    columns = {"t": days, "c": customers, **more}
    return pa.table(
        {"b": [at for at, _ in rows], "i": [item for _, item in rows]}
        | {name: [values[at] for at, _ in rows] for name, values in columns.items()}
    )


def ranked(rows, columns, where="true"):
    return rows.filter(where).order("rank").project(columns).fetchall()


def close(rows):
    return [
        tuple(approx(float(x), rel=1e-9) if hasattr(x, "denominator") else x for x in row)
        for row in rows
    ]


@pytest.fixture
def small_top(monkeypatch):
    """So that most findings are rarer than the threshold."""
    monkeypatch.setattr("sqlminer.options.DEFAULT_TOP", 12)


def test_the_worked_answers(engine):
    model = sqlminer.mine(WORKED, min_count=5, bundles=True, engine=engine)
    assert ranked(model.findings, "item, partner, count, expected") == [
        ("G", "T", 40, approx(35 / 9)), ("P", "S", 20, approx(20 / 9)),
        ("L", "G", 30, approx(10 / 3)), ("L", "T", 30, approx(10 / 3)),
    ]  # fmt: skip
    assert ranked(model.families, "name, members, items, size") == [
        ("G", "G, T, L", [*"GLT"], 3), ("P", "P, S", [*"PS"], 2),
    ]  # fmt: skip
    assert one(model.bundles, "items, itemset, count, expected") == (
        [*"GLT"],
        "G, L, T",
        30,
        approx(10 / 3),
    )
    habit = pa.table({"i": WORKED, "c": [0 if "P" in b else at + 1 for at, b in enumerate(WORKED)]})
    model = sqlminer.mine(habit, item="i", customer="c", min_count=5, engine=engine)
    assert one(model.families, "members") == "G, T, L"


@settings(max_examples=8)
@given(seed=st.integers(0, 999), timed=st.booleans(), known=st.booleans(), grouped=st.booleans())
def test_an_open_run_equals_the_oracle(small_top, engine, seed, timed, known, grouped):
    data, months, customers = shop(seed)
    table = as_table(data, months, customers, g=[at % 2 * grouped for at in range(len(data))])
    options = {
        "time": "t" if timed else None,
        "customer": "c" if known else None,
        "by": "g" if grouped else None,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DuckDB, "slices", lambda *_: 1 + seed % 2)
        model = sqlminer.mine(table, basket="b", item="i", bundles=True, engine=engine, **options)
    for group in range(1 + grouped):
        part, where = slice(group, None, 1 + grouped), f"g = {group}" if grouped else "true"
        some, who = data[part], known and customers[part]
        strata = months[part] if timed else [0] * len(some)
        found = oracle.findings(some, strata, 5, 0.1, customers=who)
        assert (
            ranked(model.findings, "item, partner, count, expected, score", where)
            == close(found)
            != []
        )
        assert ranked(model.families, "items, name::INT, excess", where) == close(
            oracle.families(some, found)
        )
        assert ranked(
            model.bundles, "items[1], items[2], items[3], count, expected, score", where
        ) == close(oracle.bundles(some, strata, found, 5, customers=who))
        least = one((model.groups if grouped else model.run).filter(where), "min_count")
        kept = {tuple(sorted(x)) for a, b, *_ in found for x in ([a], [b], [a, b])}
        expected = oracle.frequent(some, min_count=least) | {x: oracle.count(some, x) for x in kept}
        listed = model.itemsets.filter(where).project("items, count").fetchall()
        assert sorted((tuple(x), n) for x, n in listed) == sorted(expected.items())


def test_frequent_still_means_reaching_the_threshold(small_top, engine):
    table, options = (
        as_table(*shop(1)),
        {"basket": "b", "item": "i", "engine": engine, "negative": True},
    )
    opened, top = (sqlminer.mine(table, top=top, **options) for top in (None, 12))
    assert len(opened.itemsets) > len(top.itemsets)
    assert one(opened.run, "floor, min_count") == (5, one(top.run, "floor"))
    for view in ("closed_itemsets", "maximal_itemsets", "negative_rules"):
        assert every_row(opened)[view] == every_row(top)[view]
    assert len(opened.rules.join(opened.findings, "rule_id")) == len(opened.findings)
    assert f"Found {len(top.itemsets)} itemsets" in opened.summary()
    with pytest.raises(SqlminerError, match="With its findings"):
        sqlminer.mine(table, max_itemsets=len(top.itemsets), **options | {"negative": False})


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({"exclude": 20}, "20 NOT IN (item, partner)"),
        ({"require": 20}, "20 IN (item, partner)"),
        ({"consequent": [20, 0]}, "partner IN (20, 0)"),
        ({"min_lift": 8, "min_confidence": 0.5}, "lift >= 8 AND confidence >= 0.5"),
    ],
)
def test_an_open_runs_findings_are_among_its_rules(small_top, engine, options, passes):
    table = as_table(*shop(1))
    every, model = (
        sqlminer.mine(table, basket="b", item="i", engine=engine, **more) for more in ({}, options)
    )
    allowed = {frozenset(p) for p in every.pairs.filter(passes).project("item, partner").fetchall()}
    ours, all_of_them = (
        {frozenset(pair) for pair in m.findings.project("item, partner").fetchall()}
        for m in (model, every)
    )
    assert ours == all_of_them & allowed != set()
    assert len(model.rules.join(model.findings, "rule_id")) == len(ours)
    assert (
        rules(model).items()
        <= rules(sqlminer.mine(table, basket="b", item="i", min_count=1, max_size=4)).items()
    )


def test_every_way_to_count_the_pairs_gives_the_same(small_top, monkeypatch, con):
    con.from_arrow(as_table(*shop(2))).create("t")
    options = {
        "basket": "b",
        "item": "i",
        "time": "t",
        "customer": "c",
        "value": "i",
        "bundles": True,
        "max_size": 3,
    }
    expected = every_row(sqlminer.mine("t", con=con, engine="sql", **options))
    con.execute(sqlminer.compile("t", **options))
    assert every_row(sqlminer.load(con)) == expected
    monkeypatch.setattr(all_pairs, "HEAVY_PAIRS", 0)
    assert every_row(sqlminer.mine("t", con=con, **options)) == expected
    expected = every_row(sqlminer.mine("t", con=con, min_count=3, **options))
    monkeypatch.setattr(findings, "_MANY_PAIRS", 0)
    recounted = sqlminer.mine("t", con=con, min_count=3, engine="fpgrowth", **options)
    assert every_row(recounted) == expected


def test_the_floor_doubles_until_the_work_fits(small_top, monkeypatch, engine):
    data, months, _ = shop(3)

    def work(floor):
        common = {item for (item,) in oracle.frequent(data, min_count=floor, max_size=1)}
        return sum(n * (n - 1) // 2 for n in (len(common & {*basket}) for basket in data))

    assert work(20) < work(10)
    monkeypatch.setattr(all_pairs, "_MOST_PAIRS", work(20))
    model = sqlminer.mine(data, engine=engine)
    assert one(model.run, "floor") == 20
    assert "only those which occur 20 times" in model.summary()
    expected = oracle.findings(data, [0] * len(months), 20, 0.1)
    assert ranked(model.findings, "item, partner, count, expected, score") == close(expected)
    monkeypatch.setattr(all_pairs, "_MOST_PAIRS", 1)
    assert one(sqlminer.mine(data, engine=engine).run, "floor = min_count")


def test_a_long_chain_is_one_family():
    chain = [[at, at + 1] for at in range(90) for _ in range(20 + 3 * at)]
    chain += [[at] for at in range(91) for _ in range(600 - 6 * at)]
    model = sqlminer.mine(chain + [[-1, -2]] * 5, min_count=5, max_size=2)
    expected = oracle.families(
        chain, ranked(model.findings.filter("item >= 0"), "item, partner, count, expected, 0")
    )
    assert sorted(items for (items,) in model.families.project("items").fetchall()) == sorted(
        [[-2, -1], *(row[0] for row in expected)]
    )
    assert max(len(row[0]) for row in expected) > 70


def test_across_family_and_money(con):
    data = baskets("40*AB 40*CD 30*ABCD 300*EF 300*G")
    table = as_table(data, [1] * len(data), [None] * len(data))
    options = {"basket": "b", "item": "i", "value": "if(i = 'B', 3, 1)", "min_count": 5}
    model = sqlminer.mine(table, **options)
    first = model.findings.filter("item = 'A' AND partner = 'B'")
    assert one(first, "excess_value") == approx(3 * one(first, "count - expected"))
    assert one(model.families.filter("name = 'A'"), "value") == 280
    assert one(first, "item_family_id") == one(model.family_items.filter("item = 'B'"), "family_id")

    data, _, _ = shop(4)
    every = sqlminer.mine(data, min_count=5)
    across = sqlminer.mine(data, min_count=5, across="family")
    crossing = every.findings.filter("item_family_id <> partner_family_id")
    assert (
        {*across.findings.project("rule_id").fetchall()}
        == {*crossing.project("rule_id").fetchall()}
        != set()
    )
    assert every_row(across)["families"] == every_row(every)["families"]
    con.execute(
        "CREATE TABLE c AS SELECT range AS item, 'one' AS family, 'x' AS aisle FROM range(40)"
    )
    for columns, expected in (("item, family", 0), ("item, aisle", len(crossing))):
        model = sqlminer.mine(
            data, con=con, min_count=5, across="family", catalog=f"SELECT {columns} FROM c"
        )
        assert len(model.findings) == expected


def test_the_worked_substitutes(engine):
    data = baskets("4*AX 4*BX") * 10
    table = pa.table({"i": data, "c": [at // 8 for at in range(80)]})
    model = sqlminer.mine(table, item="i", customer="c", substitutes=True, engine=engine)
    assert one(model.substitutes, "rank, item, partner, count, expected, customers") == (
        1,
        "A",
        "B",
        0,
        20,
        10,
    )
    assert "1 pair of substitutes" in model.summary()


@settings(max_examples=5)
@given(seed=st.integers(0, 999), grouped=st.booleans())
def test_substitutes_equal_the_oracle(engine, seed, grouped):
    rng = random.Random(seed)
    data = [
        [2 * kind + rng.randrange(2) for kind in rng.choices(range(3), k=rng.randint(0, 2))]
        + rng.choices(range(6, 12), k=rng.randint(0, 3))
        if rng.random() < 0.2
        else [2 * kind + rng.randrange(2) for kind in range(3) if rng.random() < 0.8]
        for _ in range(900)
    ]
    months = [rng.choice([None, 1, 3, 4]) for _ in data]
    customers = [rng.choice([None, *range(9)]) for _ in data]
    table = as_table(data, months, customers, g=[at % 2 * grouped for at in range(900)])
    model = sqlminer.mine(
        table, basket="b", item="i", time="t", customer="c", by="g", substitutes=True, top=5, engine=engine
    )  # fmt: skip
    quarters = [month and (month + 2) // 3 for month in months]
    for group in range(1 + grouped):
        part = slice(group, None, 1 + grouped)
        expected = oracle.substitutes(data[part], customers[part], quarters[part])
        columns = "item, partner, count, expected, customers"
        assert ranked(model.substitutes, columns, f"g = {group}") == close(expected) != []


def test_shuffled_lines_give_nothing(engine):
    rng, (data, months, customers) = random.Random(0), shop(5)
    items = [item for basket in data * 3 for item in basket]
    rng.shuffle(items)
    shuffled = [[items.pop() for _ in basket] for basket in data * 3]
    table = as_table(shuffled, months * 3, [c and c % 12 for c in customers] * 3)
    model = sqlminer.mine(
        table, basket="b", item="i", time="t", customer="c", bundles=True, substitutes=True, engine=engine
    )  # fmt: skip
    assert [len(model.view(v)) for v in ("findings", "families", "bundles", "substitutes")] == [
        0
    ] * 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bundles": True, "keep": "closed"}, "--bundles needs findings"),
        ({"substitutes": True}, "--substitutes needs --customer"),
        ({"across": "aisle"}, "--across needs --catalog"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(SqlminerError, match=message):
        sqlminer.mine(WORKED, **options)


def test_a_script_refuses_substitutes():
    with pytest.raises(SqlminerError, match="--substitutes cannot be used with a script"):
        sqlminer.compile("t", basket="b", item="i", customer="c", substitutes=True, max_size=2)


def test_check_gives_pairs_their_expected_count(engine, caplog):
    options = {"basket": "order_id", "item": "sku", "time": "ordered_at", "min_count": 20}
    model = sqlminer.mine(ORDERS, **options)
    checked = sqlminer.check(ORDERS, rules=model, engine=engine)
    here = dict(checked.project("rule_id, [expected, adjusted_lift]").fetchall())
    found = dict(model.findings.project("rule_id, [expected, adjusted_lift]").fetchall())
    assert {id: approx(here[id], rel=1e-12) for id in found} == found != {}
    assert (
        one(checked.filter("len(antecedent_items) > 1").aggregate("count(expected) AS n"), "n") == 0
    )
    timeless = sqlminer.check(f"SELECT order_id, sku FROM '{ORDERS}'", rules=model, engine=engine)
    assert len(timeless) == len(checked) and "basket size alone" in caplog.text


def test_rule_changes_has_both_sides_or_a_ceiling(con):
    def store(text):
        con.execute("CREATE OR REPLACE TABLE t AS SELECT unnest(?) AS i", [baskets(text)])

    store("90*CD 10*C 9*GH 91*G 50*H 20*I 30*KL 970*K")
    sqlminer.mine("t", con=con, item="i", min_count=10)
    store("2*CD 98*C 30*GH 70*G 20*IJ 500*KL 500*K")
    columns = "antecedent, change, count, confidence, previous_count, previous_confidence, previous_count_at_most, previous_confidence_at_most"
    assert sorted(sqlminer.refresh(con).rule_changes.filter("antecedent < consequent").project(columns).fetchall()) == [
        ("C", "gone", 2, 0.02, 90, 0.9, None, None), ("G", "new", 30, 0.3, None, None, 9, 0.09),
        ("I", "new", 20, 1, 0, 0, None, None), ("K", "new", 500, 0.5, 30, 0.03, None, None),
    ]  # fmt: skip


def test_shared_labels_are_told_apart_everywhere():
    table = pa.table({"b": [0, 0, 1, 1], "i": [1, 2, 1, 2], "name": ["cup"] * 4})
    model = sqlminer.mine(table, basket="b", item="i", label="name", partners=2)
    assert spelt(itemsets(model, "itemset")) == {
        "1": "cup (1)",
        "2": "cup (2)",
        "12": "cup (1), cup (2)",
    }
    for view, column in (("items", "label"), ("rules", "antecedent"), ("partners", "item_label")):
        assert sorted(model.view(view).project(column).fetchall()) == [("cup (1)",), ("cup (2)",)]
    assert one(model.recommend("cup (1)"), "label") == "cup (2)"
    with pytest.raises(SqlminerError, match="shared by"):
        model.recommend("cup")


def test_the_first_screen_leads_with_families_and_fits(tmp_path):
    source = tmp_path / "lines.csv"
    duckdb.read_csv(str(ORDERS)).project(
        "order_id, sku, repeat(product || ' ', 6) AS name, price, 'C' || (order_id * 7919 % 301) AS customer_id"
    ).to_csv(str(source))
    result = cli("mine", source, "--basket=order_id", "--item=sku", "--label=name", "--value=price")
    lines = result.output.splitlines()
    assert "families of items" in lines[0] and "their value" in lines[0]
    assert max(map(len, lines)) <= 100
    assert result.output.index("excess_value") < result.output.index("Engine:")
    assert "value_at_stake" not in result.output
    assert "one household's habit. If 'customer_id'" in result.output


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_count": 200}, (608, 181_889, 244, 81, 226, 56_928)),
        ({"engine": "sql"}, (8_244, 625_064, 2_344, 739, 5_243, 335_144)),
        ({"time": "InvoiceDate"}, (5_361, 485_309, 1_976, 654, 3_700, 282_077)),
        (
            {"time": "InvoiceDate", "customer": "CustomerID", "substitutes": True},
            (4_790, 444_104, 1_902, 634, 3_041, 248_864),
        ),
    ],
)
def test_online_retail(retail, options, expected):
    model = sqlminer.mine(
        "lines",
        con=retail,
        where="Quantity > 0 AND UnitPrice > 0",
        basket="InvoiceNo",
        item="StockCode",
        bundles=True,
        **options,
    )
    found, bundles = (
        one(v.aggregate("count(*) n, sum(count) s"), "n, s")
        for v in (model.findings, model.bundles)
    )
    assert (*found, len(model.family_items), len(model.families), *bundles) == expected
    assert one(model.bundles.filter("rank = 1"), "itemset, count") == ("22697, 22698, 22699", 541)
    if "customer" in options:
        assert len(model.substitutes) == 0
        first = "21930 21931 22385 22386 22663 85099B 85099C 85099F"
        assert " ".join(one(model.families.filter("rank = 1"), "items")) == first


def test_groceries():
    model = sqlminer.mine(public("retail/groceries.csv.gz"), layout="baskets", bundles=True)
    assert (len(model.findings), len(model.families), len(model.bundles)) == (14, 8, 2)
    assert (
        one(model.bundles.filter("rank = 1"), "itemset") == "bottled beer, liquor, red/blush wine"
    )


def test_a_family_counts_no_line_twice_in_a_hierarchy(con):
    tree, shop = ROOT / "fixtures/categories.csv", {"basket": "order_id", "item": "sku", "con": con}
    options = {"hierarchy": tree, "min_support": 0.03, "max_size": 2, "value": "quantity * price"}
    families = sqlminer.mine(ORDERS, **shop, **options).families.project("items, value").fetchall()
    worth = f"""SELECT sum(quantity * price) FROM '{ORDERS}' JOIN '{tree}' USING (sku)
        WHERE list_has_any($1, [sku, 'category=' || category, 'department=' || department])"""
    assert any({item[0] for item in items} >= {"P", "c"} for items, _ in families)
    for items, value in families:
        assert value == pytest.approx(con.execute(worth, [items]).fetchall()[0][0])
