"""Findings, and the verdict on a rule in other baskets."""

import random
from datetime import date

import oracle
import pyarrow as pa
import pytest
from helpers import ORDERS, baskets, cli, one, rules
from hypothesis import given
from hypothesis import strategies as st
from planted import planted

import sqlminer
from sqlminer import SqlminerError

WORKED = baskets("20*GT 5*MB 25*MC 25*BC 5*GM 20*MBWXYZ 100*W")
SHOP = {"basket": "order_id", "item": "sku"}


def habits(seed):
    """Baskets of many sizes in which some pairs really go together."""
    rng, items = random.Random(seed), range(14)
    pairs = [rng.sample(items, 2) for _ in range(6)]
    data = [
        rng.choices(items, k=rng.choice([0, 1, 1, 2, 3, 7]))
        + (rng.choice(pairs) if rng.random() < 0.7 else [])
        for _ in range(900)
    ]
    return data, [rng.choice([None, 1, 2, 2]) for _ in data]


def listed(model, where="true"):
    return (
        model.findings.filter(where)
        .order("rank")
        .project("item, partner, count, expected, score")
        .fetchall()
    )


def close_to(expected):
    return [(*row[:3], *(pytest.approx(float(x), rel=1e-9) for x in row[3:])) for row in expected]


def test_the_worked_answer(engine):
    model = sqlminer.mine(WORKED, min_count=5, engine=engine)
    columns = "item, partner, count, expected, adjusted_lift, confidence, missed_baskets, rank"
    assert one(model.findings, columns) == ("T", "G", 20, 6.25, 3.2, 1, 0, 1)
    assert rules(model, "lift")[("X",), ("Y",)] == (10,)


@given(
    seed=st.integers(0, 999),
    timed=st.booleans(),
    grouped=st.booleans(),
    across=st.booleans(),
    known=st.booleans(),
)
def test_findings_equal_the_oracle(engine, seed, timed, grouped, across, known):
    data, months = habits(seed)
    days = [month and date(2024, month, 1 + at % 28) for at, month in enumerate(months)]
    table = pa.table({"i": data, "t": days, "g": [at % 2 * grouped for at in range(len(data))]})
    customers = [at % 101 if at % 7 else None for at in range(len(data))]
    table = table.append_column("c", [customers])
    options = {"time": "t" if timed else None, "by": "g" if grouped else None}
    options["customer"] = "c" if known else None
    options |= (
        {"catalog": {item: item % 3 for item in range(14)}, "across": "level1"} if across else {}
    )
    model = sqlminer.mine(
        table, item="i", min_count=20, min_confidence=0.3, max_size=3, engine=engine, **options
    )
    for group in range(1 + grouped):
        part = slice(group, None, 1 + grouped)
        strata = months[part] if timed else [0] * len(data[part])
        expected = oracle.findings(
            data[part],
            strata,
            20,
            0.3,
            differ=across and (lambda a, b: (a - b) % 3),
            customers=known and customers[part],
        )
        assert listed(model, f"g = {group}" if grouped else "true") == close_to(expected)
        assert expected or across or grouped


def test_size_is_taken_before_exclusions_and_ancestors(engine):
    for options in (
        {"exclude": "W"},
        {"require": "G"},
        {"hierarchy": {"W": "x", "X": "x", "G": "y"}},
    ):
        model = sqlminer.mine(WORKED, min_count=5, engine=engine, **options)
        assert one(model.findings.filter("item = 'T' AND partner = 'G'"), "expected") == 6.25


def test_shuffled_baskets_have_none_and_the_table_says_so(file):
    rng = random.Random(0)
    sizes = [rng.choice([1, 1, 2, 3, 4, 8, 16]) for _ in range(3000)]
    path = file(
        "".join(",".join(f"i{at}" for at in rng.sample(range(60), size)) + "\n" for size in sizes)
    )
    model = sqlminer.mine(path, layout="baskets")
    assert len(model.findings) == 0 < len(model.key_rules)
    rows, note = model.shortlist()
    assert "Nothing stands out beyond basket size" in note
    itemsets = [
        frozenset(a + c) for a, c in rows.project("antecedent_items, consequent_items").fetchall()
    ]
    assert len(set(itemsets)) == len(itemsets) > 100


def test_money_labels_and_the_catalog(file):
    rows = [
        (b, i, "cup" if i in "GT" else i, 2.0 + (i == "G"))
        for b, basket in enumerate([*WORKED, "T"])
        for i in basket
    ]
    lines = pa.table(list(zip(*rows, strict=True)), ["b", "i", "name", "v"])
    catalog = file("sku,Aisle,label,price\nG,bar,x,1.5\nT,bar,y,2\nT,bar,y,2\n")
    options = {
        "basket": "b",
        "item": "i",
        "label": "name",
        "value": "v",
        "min_count": 5,
        "catalog": catalog,
    }
    model = sqlminer.mine(lines, **options)
    columns = "item_label, partner_label, pair_value, missed_baskets, value_at_stake"
    assert one(model.findings, columns) == ("cup (T)", "cup (G)", 100, 1, 3)
    assert one(model.items.filter("item = 'G'"), "Aisle, catalog_label, price") == ("bar", "x", 1.5)
    assert len(sqlminer.mine(lines, across="aisle", **options).findings) == 0
    with pytest.raises(SqlminerError, match="rows that differ"):
        sqlminer.mine(lines, **options | {"catalog": [("G", "a"), ("G", "b")]})


def test_the_table_shows_findings_and_data_formats_rules(tmp_path):
    db = tmp_path / "shop.duckdb"
    mined = cli(
        "mine", ORDERS, "--basket", "order_id", "--item", "sku", "--label", "product", "--out", db
    )
    for result in (mined, cli("show", "--db", db)):
        assert "more often than basket size would explain" in result.stderr
        assert "adjusted_lift" in result.stdout
    assert cli("show", "--db", db, "--format", "csv").stdout.startswith("rule_id,antecedent,")
    assert "antecedent" in cli("show", "--db", db, "--where", "lift > 2").stdout
    with sqlminer.load(db) as model:
        assert "missed_baskets" in model._repr_html_()
    weighted = sqlminer.mine(ORDERS, basket_weight="order_id", **SHOP)
    assert "findings" not in weighted.views
    assert "stands out" not in weighted.shortlist()[1]


def test_online_retail(retail):
    options = {
        "basket": "InvoiceNo",
        "item": "StockCode",
        "where": "Quantity > 0 AND UnitPrice > 0",
        "min_count": 200,
    }
    timeless, timed, by_customer = (
        listed(sqlminer.mine("lines", con=retail, **more, **options))
        for more in (
            {"engine": "sql"},
            {"engine": "fpgrowth", "time": "InvoiceDate"},
            {"time": "InvoiceDate", "customer": "CustomerID"},
        )
    )
    assert [
        (len(rows), sum(row[2] for row in rows), len({item for row in rows for item in row[:2]}))
        for rows in (timeless, timed, by_customer)
    ] == [(608, 181_889, 244), (577, 174_602, 243), (544, 166_214, 240)]
    assert timeless[0][:4] == ("22697", "22699", 767, pytest.approx(181.905, abs=5e-4))
    assert timed[0][:4] == ("22697", "22699", 767, pytest.approx(194.887, abs=5e-4))
    assert (
        " ".join(row[0] for row in timeless[1:10])
        == "22386 22726 23300 22383 22630 22910 82494L 23202 22470"
    )
    assert len({item for row in timeless[:50] for item in row[:2]}) == 98


@given(before=planted, after=planted)
def test_check_counts_a_models_rules_on_other_baskets(engine, before, after):
    model = before.mine(min_support=0.1, max_consequent=2)
    checked = sqlminer.check(after.table(), rules=model, engine=engine)
    columns = "antecedent_items, consequent_items, count, antecedent_count, consequent_count, model_count, verdict"
    mined = rules(model)
    assert sorted(checked.project(columns).fetchall()) == sorted(
        ([*a], [*c], y := oracle.count(after, a + c), n := oracle.count(after, a), oracle.count(after, c), x,
         oracle.verdict(x, m, y, n, len(mined)))
        for (a, c), (x, m, *_) in mined.items()
    )  # fmt: skip


@pytest.mark.parametrize(
    ("held", "of", "verdict"), [(55, 100, "steady"), (30, 100, "weaker"), (90, 100, "stronger"), (0, 2, "steady"), (0, 0, "unseen")]
)  # fmt: skip
def test_the_worked_verdicts(held, of, verdict):
    model = sqlminer.mine(baskets("60*AB 40*A 9*CD 9*EF 9*GH 9*IJ"), min_count=5)
    assert len(model.rules) == 10
    checked = sqlminer.check(baskets(f"{held}*AB {of - held}*A Z"), rules=model)
    assert one(checked.filter("antecedent = 'A'"), "verdict") == verdict


def test_check_takes_rules_that_the_user_writes(file, engine):
    data = [["gin", "tonic"], ["gin"], ["bowl, large", "gin", "tea"]]
    expected = {
        ("gin", "tonic"): (1, 3),
        ("gin, tea", "bowl, large"): (1, 1),
        ("rum", "gin"): (0, 0),
    }
    pairs = [(["gin"], ["tonic"]), (["tea", "gin"], "bowl, large"), ("rum", "gin")]
    text = 'gin,tonic\n"tea, gin","bowl, large"\nrum,gin\n'
    for written in (pairs, file(text), file("antecedent,consequent\n" + text, "named.csv")):
        rows = sqlminer.check(data, rules=written, engine=engine).project(
            "antecedent, consequent, count, antecedent_count"
        )
        assert {row[:2]: row[2:] for row in rows.fetchall()} == expected
    ids = (
        sqlminer.check(data, rules=pairs[:1]),
        sqlminer.mine(data, min_count=1).pairs.filter("item = 'gin' AND partner = 'tonic'"),
    )
    assert one(ids[0], "rule_id") == one(ids[1], "rule_id")
    for bad in ([([], ["gin"])], [("gin", "gin")], ["gin"]):
        with pytest.raises(SqlminerError, match="A rule"):
            sqlminer.check(data, rules=bad)


def test_check_from_the_command_line_and_by_group(tmp_path):
    db = tmp_path / "shop.duckdb"
    with sqlminer.mine(ORDERS, by="store", min_count=20, out=db, **SHOP) as model:
        total = len(model.rules)
    for how in ("--db", "--rules"):
        assert f"Checked {total} rules: {total} steady" in cli("check", ORDERS, how, db).stderr
    rows = sqlminer.check(ORDERS, db=db, where="store = 'Harbour'")
    assert (
        rows.filter(
            "(store = 'Harbour') <> (count = model_count) OR (store <> 'Harbour') <> (verdict = 'unseen')"
        ).fetchall()
        == []
    )
    own = sqlminer.check(ORDERS, rules=[("P01", "P02")], by="store", **SHOP)
    assert sum(n for (n,) in own.project("baskets").fetchall()) == 2555


def test_a_refresh_tells_real_changes_from_counts_that_moved(con, engine):
    def store(text):
        con.execute("CREATE OR REPLACE TABLE lines AS SELECT unnest(?) AS i", [baskets(text)])

    store("60*AB 40*A 90*CD 10*C 11*EF 89*E 9*GH 91*G 90*I 100*K")
    sqlminer.mine("lines", con=con, item="i", min_count=10, engine=engine)
    store("58*AB 42*A 2*CD 98*C 9*EF 91*E 11*GH 89*G 90*IJ 100*K 50*LM")
    changes = sqlminer.refresh(con).rule_changes.filter("antecedent < consequent")
    assert sorted(changes.project("antecedent, change, verdict").fetchall()) == [
        ("A", "changed", "steady"), ("C", "gone", "weaker"), ("E", "gone", "steady"),
        ("G", "new", "steady"), ("I", "new", "stronger"), ("L", "new", "unseen"),
    ]  # fmt: skip


def test_a_new_rule_is_never_weaker_for_want_of_its_old_count(con):
    con.execute("CREATE TABLE lines AS SELECT unnest(?) AS i", [baskets("40*A 50*B 100*CD")])
    sqlminer.mine("lines", con=con, item="i", min_count=40)
    con.execute("INSERT INTO lines SELECT unnest(?)", [baskets("50*AB 10*A")])
    assert one(sqlminer.refresh(con).rule_changes.filter("antecedent = 'A'"), "verdict") == "steady"


@given(data=planted)
def test_a_group_against_the_others(data):
    groups = [
        at % 3 if "A" in basket and "B" in basket else at % 2 for at, basket in enumerate(data)
    ]
    model = data.mine(data.table(g=groups), by="g", min_support=0.2, significance=1)
    rows = model.group_differences.project(
        "g, antecedent, consequent, count, other_count, verdict"
    ).fetchall()
    for group, a, c, *found in rows:
        a, c = a.split(", "), c.split(", ")
        here, there = (
            [b for b, g in zip(data, groups, strict=True) if (g == group) == own]
            for own in (True, False)
        )
        x, m, y, n = (oracle.count(some, items) for some in (there, here) for items in (a + c, a))
        assert found == [y, x, oracle.verdict(x, m, y, n, len(rows), 1)]
    assert len(rows) == len(model.rule_groups)


def test_a_rule_for_an_item_that_was_not_sold_is_stronger_even_in_a_retyped_group(con):
    con.execute("CREATE TABLE t AS SELECT range AS b, 'gin' AS i, 1 AS store FROM range(70)")
    sqlminer.mine("t", con=con, basket="b", item="i", by="store", min_count=30)
    con.execute(
        "INSERT INTO t SELECT range, 'tonic', 1 FROM range(42); ALTER TABLE t ALTER store TYPE TEXT"
    )
    changes = sqlminer.refresh(con).rule_changes.filter("antecedent = 'gin'")
    assert one(changes, "store, change, verdict") == ("1", "new", "stronger")


def test_rules_counted_in_their_own_windows_get_no_verdict(caplog):
    model = sqlminer.mine(
        ORDERS, basket="order_id", item="sku", time="ordered_at", lifespan=True, min_support=0.05
    )
    checked = sqlminer.check(ORDERS, rules=model)
    assert "verdict" not in checked.columns
    assert "no verdict" in caplog.text
    assert len(checked.filter("count = model_count")) == len(model.rules) > 0


def test_across_names_the_items_that_it_cannot_place(con, caplog):
    con.execute("CREATE TABLE c (item TEXT, aisle TEXT COLLATE NOCASE)")
    con.execute("INSERT INTO c VALUES ('A', 'x'), ('B', 'y'), ('C', 'x'), ('D', NULL)")
    model = sqlminer.mine(baskets("50*AB 50*CD 50*EF"), con=con, catalog="c", across="aisle")
    assert one(model.findings, "item, partner") == ("A", "B")
    assert "3 items whose 'aisle'" in caplog.text
