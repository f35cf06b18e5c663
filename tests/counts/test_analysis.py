"""Groups, money, constraints, and telling the rules worth reading from the rest."""

import json

import oracle
import pyarrow as pa
import pytest
from helpers import ORDERS, baskets, cli, itemsets, one, rules, shares
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import planted
from pytest import approx
from scipy import stats

import sqlminer
from sqlminer import SqlminerError
from sqlminer.deliver import shortlist

WEIGHTS = dict(zip("ABCDEFG", (0.1, 0.9, 0.3, 1, 0.5, 0.2, 0.7), strict=True))
MEASURES = [
    {"min_support": 0.15},
    {"top": 5},
    {"min_support": 0.3, "time": "t", "lifespan": True, "min_duration": 2},
    {"min_weighted_support": 0.1, "item_weights": WEIGHTS},
    {"min_weighted_support": 0.15, "basket_weight": "t"},
    {"min_support": 0.1, "relative_support": 0.6},
]
some_baskets = planted.filter(lambda data: set("ABC") <= {i for basket in data for i in basket})


def frame(data, **columns):
    return pa.table({"i": pa.array(data, pa.list_(pa.string())), "t": range(len(data)), **columns})


def rows(view, *without):
    columns = ", ".join(
        f'"{c}"' for c in view.columns if not c.endswith("_id") and c not in without
    )
    return sorted(view.project(columns).fetchall(), key=repr)


@settings(max_examples=settings().max_examples // 2)
@given(data=some_baskets, measure=st.sampled_from(MEASURES), norm=st.sampled_from(["mean", "max"]))
def test_each_group_is_as_if_mined_alone(engine, data, measure, norm):
    table = data.table(Store=[("A", "B", None)[at % 3] for at in range(len(data))])
    options = {"engine": engine, "indirect_norm": norm, **measure}
    options["negative"] = "top" in measure or "basket_weight" in measure
    together = data.mine(table, by="store", **options)
    for store in ("'A'", "NULL"):
        where = f"Store IS NOT DISTINCT FROM {store}"
        alone = data.mine(table, where=where, **options)
        for view in set(alone.views) - {"run"}:
            assert rows(together.view(view).filter(where), "Store") == rows(alone.view(view)), view


def test_every_rule_is_counted_in_every_group():
    data = baskets("3*ABC A AB 2*A X")
    table = frame(data, store=[*"nnnnsssw"], day=[1] * 8)
    model = sqlminer.mine(table, item="i", by=["store", "day"], min_count=2, min_confidence=0.7)
    columns = "store, antecedent, consequent, count, antecedent_count, consequent_count, baskets"
    found = {row[:3]: row[3:] for row in model.rule_groups.project(columns).fetchall()}
    assert len(found) == 3 * len(model.rules)
    assert found["s", "A", "B"] == (1, 3, 1, 3)
    assert found["s", "A, B", "C"] == (0, 1, 0, 3)
    assert found["w", "A", "B"] == (0, 0, 0, 1)
    assert len(model.rule_groups.join(model.rules.set_alias("r"), "rule_id")) == len(model.rules)
    assert one(model.recommend("A", 1, group=["n", 1]), "item") == "B"
    with pytest.raises(SqlminerError, match="--group"):
        model.recommend("A")


def test_a_tiny_group_that_explodes_is_named(engine):
    data = [*baskets("300*AB"), [f"item {n}" for n in range(28)]]
    table = frame(data, store=["old"] * 300 + ["new"])
    with pytest.raises(SqlminerError, match=r"in store new \(1 basket\).*--min-count"):
        sqlminer.mine(table, item="i", by="store", min_support=0.01, engine=engine)


def test_repeated_lines_are_worth_their_sum_once():
    lines = pa.table({"b": [1, 1, 1], "i": [*"AAB"], "v": [10, 10, 5]})
    model = sqlminer.mine(lines, basket="b", item="i", value="v", min_count=1)
    found = rules(model, "count, antecedent_value, consequent_value, basket_value")
    assert found == {(("A",), ("B",)): (1, 20, 5, 25), (("B",), ("A",)): (1, 5, 20, 25)}


@given(data=planted, max_consequent=st.integers(1, 2))
def test_values_agree_with_oracle(engine, data, max_consequent):
    table = data.table()
    table = table.append_column("cents", [[data.rng.randint(-50, 999) for _ in range(len(table))]])
    model = data.mine(
        table, value="cents / 100", min_support=0.15, max_consequent=max_consequent, engine=engine
    )
    lines = [(row["b"], row["i"], row["cents"]) for row in table.to_pylist()]
    held = {b: {i for n, i, _ in lines if n == b} for b in {b for b, *_ in lines}}
    for (a, c), values in rules(model, "antecedent_value, consequent_value, basket_value").items():
        holding = {b for b, items in held.items() if items >= {*a, *c}}
        sums = [
            sum(v for n, i, v in lines if n in holding and i in side)
            for side in (a, c, [*"ABCDEFG", None])
        ]
        assert values == tuple(total / 100 for total in sums)


@given(
    data=some_baskets,
    measure=st.sampled_from([measure for measure in MEASURES if "top" not in measure]),
    require=st.sets(st.sampled_from("AB")),
    consequent=st.sets(st.sampled_from("BC")),
    exclude=st.sets(st.sampled_from("DE")),
    max_consequent=st.integers(1, 2),
)
def test_constraints_filter_the_full_result(
    engine, data, measure, require, consequent, exclude, max_consequent
):
    options = {"engine": engine, "max_consequent": max_consequent, **measure}
    full = data.mine(**options)
    model = data.mine(require=require, consequent=consequent, exclude=exclude, **options)

    def wanted(items):
        return (
            require <= set(items)
            and not exclude & set(items)
            and (consequent or set(items)) & set(items)
        )

    assert itemsets(model) == {x: n for x, n in itemsets(full).items() if wanted(x)}

    def judged(model):
        joined = model.rules.join(
            model.rule_measures.project("rule_id, improvement, p_value"), "rule_id"
        )
        columns = "antecedent_items, consequent_items, rule_id, baskets, lift, improvement, p_value"
        return sorted(joined.project(columns).fetchall())

    expected = [
        r for r in judged(full) if wanted(r[0] + r[1]) and set(r[1]) <= (consequent or set(r[1]))
    ]
    assert judged(model) == expected


def test_a_required_item_keeps_the_antecedents_count(engine):
    model = sqlminer.mine(baskets("3*ABC 2*AB A"), require="C", min_count=1, engine=engine)
    assert rules(model, "confidence")[("A", "B"), ("C",)] == (0.6,)


def test_constraints_avoid_an_explosion_elsewhere(engine):
    data = [[f"x{n}" for n in range(40)]] * 3 + baskets("2*AB")
    for constraint in ({"require": "A"}, {"consequent": "B"}, {"exclude": data[0]}):
        assert ("A", "B") in itemsets(sqlminer.mine(data, min_count=2, engine=engine, **constraint))
    with pytest.raises(SqlminerError, match=r"--require: no single item.*'Z'"):
        sqlminer.mine(data, require="Z")


@given(
    data=some_baskets,
    measure=st.sampled_from(MEASURES),
    level=shares,
    max_consequent=st.integers(1, 2),
)
def test_closed_maximal_redundant_and_significant_agree_with_oracle(
    data, measure, level, max_consequent
):
    model = data.mine(significance=level, max_consequent=max_consequent, **measure)
    frequent, everything = itemsets(model), rules(model, view="all_rules")
    assert itemsets(model, view="closed_itemsets") == oracle.unextended(frequent, same_count=True)
    assert itemsets(model, view="maximal_itemsets") == oracle.unextended(frequent, same_count=False)

    redundant, expected = oracle.redundant(everything), {}
    for rule, (rule_id,) in rules(model, "rule_id").items():
        p = oracle.fisher(*everything[rule])
        expected[rule_id] = (
            rule in redundant,
            approx(float(p), rel=1e-9),
            p * len(everything) <= oracle.exact(level),
        )
    improvements, ids = oracle.improvements(everything), rules(model, "rule_id")
    assert dict(model.rule_measures.project("rule_id, improvement").fetchall()) == approx(
        {rule_id: float(improvements[rule]) for rule, (rule_id,) in ids.items()}
    )
    found = model.rule_measures.project("rule_id, is_redundant, p_value, is_significant").fetchall()
    assert {row[0]: row[1:] for row in found} == expected
    key = {
        rule_id
        for rule_id, (is_redundant, _, significant) in expected.items()
        if significant and not is_redundant
    }
    assert {rule_id for (rule_id,) in rules(model, "rule_id", "key_rules").values()} == key


def test_a_rule_can_be_redundant_to_one_two_items_smaller():
    model = sqlminer.mine(baskets("9*ABCX ABC 9*AB 9*AC 9*BC 900*AX 900*Z"), min_count=9)
    rule = model.rule_measures.filter("antecedent = 'A, B, C' AND consequent = 'X'")
    assert one(rule, "is_redundant, is_significant") == (True, False)
    model = sqlminer.mine(baskets("90*ABCX 10*ABC 90*AB 90*AC 90*BC 9000*AX 9000*Z"), min_count=9)
    assert (("A", "B", "C"), ("X",)) in rules(model).keys() - rules(model, view="key_rules").keys()


@pytest.mark.parametrize("both", [1, 11_700, 12_000, 12_050, 12_500, 15_000])
def test_large_counts_agree_with_scipy(con, both):
    source = f"""SELECT list_filter([if(range < 30000, 'A', NULL), if(range - {30000 - both} BETWEEN 0 AND 39999, 'B', NULL)],
                 lambda i: i IS NOT NULL) AS i FROM range(100000)"""
    model = sqlminer.mine(source, con=con, item="i", min_count=1, min_confidence=0, engine="sql")
    p, lower, zhang = one(
        model.rule_measures.filter("antecedent = 'A'"), "p_value, lift_lower, zhang"
    )
    assert p == approx(stats.hypergeom.sf(both - 1, 100_000, 30_000, 40_000), rel=1e-7, abs=1e-300)
    assert lower == approx(
        stats.binomtest(both, 30_000).proportion_ci(method="wilson").low / 0.4, rel=1e-4
    )
    with_a, without_a = both / 30_000, (40_000 - both) / 70_000
    assert zhang == approx((with_a - without_a) / max(with_a, without_a), abs=1e-10)


def test_undefined_measures_are_null():
    model = sqlminer.mine(baskets("AB AB A"), min_count=1)
    numbers = [v for row in model.rule_measures.fetchall() for v in row if isinstance(v, float)]
    assert all(abs(number) < 1e9 for number in numbers)
    assert one(model.rule_measures.limit(1), "phi, odds_ratio") == (None, None)


@pytest.mark.parametrize("judged", [100_000, 500])
def test_without_findings_the_table_shows_key_rules_and_data_formats_all(monkeypatch, judged):
    monkeypatch.setattr(shortlist, "_MOST_TESTED", judged)
    shop = (
        "mine",
        ORDERS,
        "--basket",
        "order_id",
        "--item",
        "product",
        "--basket-weight",
        "order_id",
    )
    result = cli(*shop)
    assert {*result.stdout.splitlines()[2].split()[:3]} == {"spaghetti", "tomato", "sauce"}
    assert (
        "redundant or not significant" if judged > 500 else "among the strongest"
    ) in result.stderr
    assert f"{len(json.loads(cli(*shop, '--format', 'json').stdout)):,} rules" in result.stderr


def test_without_a_significant_rule_the_table_says_so():
    weighted = ("--layout", "baskets", "--item-weights", "SELECT 'A', 1", "--default-weight", 1)
    result = cli("mine", "-", *weighted, input="A,B\nA,B\nC\n")
    assert "No rule is significant" in result.stderr
    assert len(result.stdout.splitlines()) == 4


def test_a_required_item_hides_no_sub_rule(engine):
    options = {"item_weights": dict.fromkeys("rabcd", 0.2), "weighting": "sum", "engine": engine}
    model = sqlminer.mine(
        baskets("rabc ac ac ac r d"), min_weighted_support=0.12, require="r", **options
    )
    rule = model.rule_measures.filter("antecedent = 'a, b, r' AND consequent = 'c'")
    assert one(rule, "improvement, is_redundant") == (0, True)


@settings(max_examples=settings().max_examples // 2)
@given(data=planted, compare=st.sampled_from([3, 1000]))
def test_compared_rules_agree_with_oracle_and_no_basket_is_stored(engine, data, compare):
    stores = [at % 3 for at in range(len(data))]
    model = data.mine(
        data.table(store=stores), by="store", min_support=0.25, compare=compare, engine=engine
    )
    sides = {
        key: (a, c)
        for key, a, c in model.rules.project(
            "rule_key, antecedent_items, consequent_items"
        ).fetchall()
    }
    columns = "rule_key, store, count, antecedent_count, consequent_count"
    found = {row[:2]: row[2:] for row in model.rule_groups.project(columns).fetchall()}
    assert len(found) == 3 * min(compare, len(sides))
    for (key, store), counts in found.items():
        a, c = sides[key]
        assert counts == tuple(oracle.count(data[store::3], x) for x in (a + c, a, c))
    assert (
        f"counts {len(found) // 3} of the {len(sides)} distinct rules" in model.summary()
        or not sides
    )
    assert model.con.sql("FROM mining._group_counts WHERE count = 0").fetchall() == []
    assert (
        model.con.sql(
            "FROM duckdb_columns() WHERE column_name IN ('word', 'basket', 'basket_id')"
        ).fetchall()
        == []
    )
